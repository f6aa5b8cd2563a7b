whatsit_library(client
  SOURCES client.cc connection.cc images.cc upload.cc
  PUBLIC whatsit::messages absl::status absl::statusor
  PRIVATE whatsit::service system::opencv_core absl::strings absl::str_format)
