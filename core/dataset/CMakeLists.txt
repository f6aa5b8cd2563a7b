whatsit_library(dataset
  SOURCES columns.cc csv.cc folder.cc manifest.cc name_pattern.cc rgbd_dataset.cc text.cc
  PUBLIC whatsit::image
  PRIVATE absl::cleanup PkgConfig::re2 system::csv)
