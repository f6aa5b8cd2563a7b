whatsit_test(base SOURCES base_test.cc PRIVATE whatsit::base TBB::tbb)
