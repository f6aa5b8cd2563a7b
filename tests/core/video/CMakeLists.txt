whatsit_test(frame_picker SOURCES frame_picker_test.cc PRIVATE whatsit::render whatsit::video system::opencv_imgproc)
