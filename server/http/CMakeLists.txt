whatsit_library(http
  SOURCES http_server.cc json.cc same_origin.cc wire.cc
  PUBLIC whatsit::access
  PRIVATE whatsit::admission whatsit::convert whatsit::dataset whatsit::security absl::strings
          absl::str_format PkgConfig::httplib)
