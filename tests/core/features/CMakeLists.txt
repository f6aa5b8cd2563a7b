whatsit_test(pose_descriptor
  SOURCES pose_descriptor_test.cc
  PRIVATE whatsit::features whatsit::manifold whatsit::render system::opencv_imgproc)
