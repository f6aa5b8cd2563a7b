whatsit_test(raw_image SOURCES raw_image_test.cc PRIVATE whatsit::image)
whatsit_test(crop SOURCES crop_test.cc PRIVATE whatsit::image system::opencv_imgproc)
