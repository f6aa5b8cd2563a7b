whatsit_test(eigenspace_model
  SOURCES eigenspace_model_test.cc
  PRIVATE whatsit::model whatsit::render TBB::tbb)
whatsit_test(archive SOURCES archive_test.cc PRIVATE whatsit::model)
whatsit_test(tree_model ONE_PROCESS
  SOURCES cascade_test.cc depth_test.cc search_test.cc studio.cc tree_model_test.cc update_test.cc
  PRIVATE whatsit::collage whatsit::math whatsit::model whatsit::model_proto whatsit::render TBB::tbb)
