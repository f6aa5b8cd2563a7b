whatsit_library(client
  SOURCES client.cc connection.cc credentials.cc explain.cc images.cc upload.cc watch.cc
  PUBLIC whatsit::messages absl::status absl::statusor system::opencv_core
  PRIVATE whatsit::security whatsit::service absl::random_random
          OpenSSL::Crypto absl::strings absl::str_format)

# So that the client can go into a shared library, such as a ROS component.
set_target_properties(whatsit_client whatsit_messages whatsit_security whatsit_service
  PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(whatsit_client INTERFACE cxx_std_20)
