whatsit_test(eigenspace_model
  SOURCES eigenspace_model_test.cc
  PRIVATE whatsit::model whatsit::render TBB::tbb)
