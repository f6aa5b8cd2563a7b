whatsit_library(scene
  SOURCES backdrop.cc locate.cc
  PUBLIC whatsit::image
  PRIVATE system::opencv_imgproc)
