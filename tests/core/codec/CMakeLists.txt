whatsit_test(codec
  SOURCES codec_test.cc
  PRIVATE whatsit::codec whatsit::programs JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::heif PkgConfig::webp)
