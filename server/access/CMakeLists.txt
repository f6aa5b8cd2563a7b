whatsit_library(access
  SOURCES authoriser.cc listen_address.cc tls.cc tokens.cc
  PUBLIC whatsit::base
  PRIVATE whatsit::security absl::strings absl::str_format OpenSSL::SSL)
