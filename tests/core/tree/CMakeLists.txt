whatsit_test(tree SOURCES learning_test.cc search_test.cc PRIVATE whatsit::tree TBB::tbb)
