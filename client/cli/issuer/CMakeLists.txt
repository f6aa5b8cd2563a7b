whatsit_library(issuer
  SOURCES certificates.cc credentials_folder.cc
  PUBLIC whatsit::base
  PRIVATE whatsit::sources absl::cleanup OpenSSL::Crypto)
