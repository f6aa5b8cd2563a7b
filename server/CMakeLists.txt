add_subdirectory(convert)
add_subdirectory(store)
add_subdirectory(registry)
add_subdirectory(training)
add_subdirectory(backup)
add_subdirectory(rpc)

whatsit_library(server_startup
  SOURCES flags.cc logging.cc
  PUBLIC whatsit::rpc
  PRIVATE CLI11::CLI11 PkgConfig::grpc spdlog::spdlog TBB::tbb)
set_property(SOURCE flags.cc PROPERTY COMPILE_DEFINITIONS WHATSIT_VERSION="${PROJECT_VERSION}")

whatsit_program(whatsit-server
  SOURCES main.cc
  PRIVATE whatsit::convert whatsit::server_startup spdlog::spdlog TBB::tbb)
