whatsit_test(scene
  SOURCES change_detector_test.cc depth_test.cc locate_test.cc
  PRIVATE whatsit::labelled_frames whatsit::scene system::opencv_imgproc)
