whatsit_library(registry
  SOURCES loaded_models.cc registry.cc
  PUBLIC whatsit::store)
