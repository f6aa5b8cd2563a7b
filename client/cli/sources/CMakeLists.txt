whatsit_library(sources
  SOURCES files.cc sequence.cc source.cc
  PUBLIC whatsit::dataset whatsit::video
  PRIVATE whatsit::codec absl::cleanup)
