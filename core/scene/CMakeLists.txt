whatsit_library(scene
  SOURCES backdrop.cc locate.cc
  PUBLIC whatsit::image
  PRIVATE whatsit::math system::opencv_imgproc)
