pkg_check_modules(webpmux REQUIRED IMPORTED_TARGET libwebpmux)
find_package(ZLIB REQUIRED)

whatsit_library(picture_writers
  SOURCES writers.cc
  PUBLIC whatsit::codec TIFF::TIFF
  PRIVATE whatsit::programs JPEG::JPEG PkgConfig::heif PkgConfig::webp PkgConfig::webpmux ZLIB::ZLIB)

whatsit_test(codec
  SOURCES codec_test.cc limits_test.cc
  PRIVATE whatsit::picture_writers PNG::PNG ZLIB::ZLIB)
