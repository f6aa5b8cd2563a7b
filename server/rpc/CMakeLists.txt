whatsit_library(rpc
  SOURCES answer.cc backend.cc call.cc doorkeeper.cc guards.cc listener.cc local_link.cc
          methods.cc model_details.cc paging.cc recognizer.cc server.cc service.cc service_files.cc
          service_frames.cc service_models.cc service_objects.cc view_intake.cc watcher.cc
  PUBLIC whatsit::backup whatsit::http whatsit::observe whatsit::survey whatsit::training
  PRIVATE whatsit::console whatsit::convert whatsit::scene whatsit::security whatsit::service
          system::grpc++_reflection)
set_property(SOURCE backend.cc PROPERTY COMPILE_DEFINITIONS WHATSIT_VERSION="${PROJECT_VERSION}")
