whatsit_test(dataset SOURCES dataset_test.cc PRIVATE whatsit::dataset)
