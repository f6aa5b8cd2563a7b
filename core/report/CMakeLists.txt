whatsit_library(report
  SOURCES chart.cc confusions.cc draw.cc figures.cc html_report.cc markup.cc measures.cc
  PUBLIC whatsit::base absl::span system::opencv_core
  PRIVATE whatsit::codec whatsit::image system::opencv_imgproc)
