whatsit_test(render SOURCES render_test.cc PRIVATE whatsit::render system::opencv_imgproc)
