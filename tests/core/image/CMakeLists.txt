whatsit_test(raw_image SOURCES raw_image_test.cc PRIVATE whatsit::image)
