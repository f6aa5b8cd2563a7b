whatsit_library(codec
  SOURCES bmp.cc decode.cc heic.cc inks.cc jpeg.cc orientation.cc png.cc pnm.cc tiff.cc webp.cc
  PUBLIC whatsit::image
  PRIVATE absl::cleanup JPEG::JPEG PNG::PNG TIFF::TIFF
          PkgConfig::exif PkgConfig::heif PkgConfig::webp)
