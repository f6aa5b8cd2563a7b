whatsit_library(image
  SOURCES crop.cc region.cc
  PUBLIC whatsit::base system::opencv_core
  PRIVATE system::opencv_imgproc)
