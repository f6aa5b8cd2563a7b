whatsit_library(video
  SOURCES frame_picker.cc high_range.cc sharpness.cc
  PUBLIC whatsit::base system::opencv_core
  PRIVATE whatsit::codec whatsit::image system::opencv_imgproc)
