whatsit_test(survey ONE_PROCESS
  SOURCES resolve_test.cc survey_test.cc
  PRIVATE whatsit::labelled_frames whatsit::scene system::opencv_imgproc)
