whatsit_library(registry
  SOURCES registry.cc
  PUBLIC whatsit::store)
