whatsit_library(convert
  SOURCES exceptions.cc sighting.cc
  PUBLIC whatsit::image whatsit::messages
  PRIVATE whatsit::codec)
