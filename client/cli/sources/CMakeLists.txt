whatsit_library(sources
  SOURCES files.cc source.cc
  PUBLIC whatsit::dataset
  PRIVATE whatsit::codec absl::cleanup)
