whatsit_library(image
  SOURCES crop.cc raw_image.cc region.cc samples.cc
  PUBLIC whatsit::base system::opencv_core
  PRIVATE system::opencv_imgproc)
