whatsit_library(rpc
  SOURCES answer.cc listen_address.cc paging.cc recognize.cc server.cc service.cc
          service_models.cc service_objects.cc view_intake.cc
  PUBLIC whatsit::training
  PRIVATE whatsit::convert whatsit::service system::grpc++_reflection spdlog::spdlog)
set_property(SOURCE service.cc PROPERTY COMPILE_DEFINITIONS WHATSIT_VERSION="${PROJECT_VERSION}")
