whatsit_library(convert
  SOURCES exceptions.cc failure_text.cc sighting.cc
  PUBLIC whatsit::image whatsit::messages
  PRIVATE whatsit::codec whatsit::dataset)
