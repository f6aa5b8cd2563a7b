whatsit_test(math SOURCES algebra_test.cc kernels_test.cc PRIVATE whatsit::math hwy::hwy TBB::tbb)
