whatsit_test(scene SOURCES locate_test.cc PRIVATE whatsit::scene whatsit::render system::opencv_imgproc)
