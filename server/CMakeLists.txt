add_subdirectory(access)
add_subdirectory(admission)
add_subdirectory(observe)
add_subdirectory(convert)
add_subdirectory(http)
add_subdirectory(console)
add_subdirectory(store)
add_subdirectory(registry)
add_subdirectory(training)
add_subdirectory(backup)
add_subdirectory(rpc)

whatsit_library(server_startup
  SOURCES backbone_folder.cc flags.cc
  PUBLIC whatsit::rpc
  PRIVATE whatsit::backbone CLI11::CLI11 TBB::tbb)
set_property(SOURCE flags.cc PROPERTY COMPILE_DEFINITIONS WHATSIT_VERSION="${PROJECT_VERSION}")

whatsit_program(whatsit-server
  SOURCES main.cc
  PRIVATE whatsit::convert whatsit::server_startup PkgConfig::grpc TBB::tbb)
