whatsit_library(registry
  SOURCES from_store.cc loaded_models.cc model_loader.cc refusals.cc registry.cc
  PUBLIC whatsit::store)
