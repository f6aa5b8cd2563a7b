whatsit_library(observe
  SOURCES log.cc metrics.cc
  PUBLIC whatsit::admission whatsit::messages
  PRIVATE whatsit::dataset absl::strings absl::str_format PkgConfig::prometheus spdlog::spdlog)
