whatsit_test(pose_descriptor
  SOURCES pose_descriptor_test.cc
  PRIVATE whatsit::features whatsit::manifold whatsit::render system::opencv_imgproc)
whatsit_test(features
  SOURCES embedder_test.cc match_kernels_test.cc relief_test.cc sketch_test.cc
  PRIVATE whatsit::features whatsit::render hwy::hwy)
