whatsit_library(client
  SOURCES client.cc connection.cc credentials.cc explain.cc images.cc upload.cc watch.cc
  PUBLIC whatsit::messages absl::status absl::statusor
  PRIVATE whatsit::security whatsit::service absl::random_random
          OpenSSL::Crypto system::opencv_core absl::strings absl::str_format)
