whatsit_test(backbone SOURCES backbone_test.cc PRIVATE whatsit::tiny_backbone)
