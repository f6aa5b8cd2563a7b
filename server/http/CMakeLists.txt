whatsit_library(http
  SOURCES http_server.cc
  PUBLIC whatsit::access
  PRIVATE whatsit::security absl::strings absl::str_format PkgConfig::httplib)
