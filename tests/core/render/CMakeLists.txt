whatsit_test(render SOURCES render_test.cc PRIVATE whatsit::render system::opencv_imgproc)
whatsit_test(disturb SOURCES disturb_test.cc PRIVATE whatsit::render)
