#include <tiff.h>

#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "tests/core/codec/writers.h"
#include "tests/fuzz/pixels.h"
#include "tests/fuzz/target.h"

namespace whatsit::fuzz {
namespace {

using std::string_literals::operator""s;

// Larger pictures take the same paths, only slowly.
constexpr int64_t kMaxPixels = 1 << 16;

}  // namespace

std::vector<std::string> Seeds() {
  using writers::BmpHeader, writers::Tiff;
  const cv::Mat3b rgb = writers::Ramp(8, 6);
  const cv::Mat4b four(6, 8, cv::Vec4b(9, 80, 160, 200));
  const cv::Mat1w wide(6, 8, 1250);
  const std::string exif = writers::Exif(6);
  const std::vector<int> palette = {0xFF0000, 0x0000FF};
  return {writers::JpegWithExif(rgb, exif),
          writers::Jpeg(four, /*progressive=*/true),
          writers::PngWithExif(rgb, exif),
          *EncodePng(wide),
          writers::Webp(four, exif),
          writers::Heic(writers::Ramp(64, 64), 6),
          Tiff(rgb, {{TIFFTAG_ORIENTATION, 6}, {TIFFTAG_COMPRESSION, COMPRESSION_LZW}}),
          Tiff(rgb, {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}}),
          Tiff(wide, {{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}, {TIFFTAG_TILEDEPTH, 1}}),
          Tiff(four, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}}),
          Tiff(four.reshape(2), {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}),
          Tiff(cv::Mat1f(3, 3, 1.25F)),
          writers::Bmp(rgb),
          BmpHeader(8, -6, 32) + writers::Bytes(four),
          BmpHeader(8, 6, 16, 3, {0xF800, 0x7E0, 0x1F}) + writers::Bytes(wide),
          BmpHeader(4, 2, 1, 0, palette) + "12345678",
          BmpHeader(4, 2, 8, 1, palette) + "\0\3\1\0\1.\1\0\0\0\0\2\2\0\x09\1\0\1"s,
          BmpHeader(4, 2, 4, 2, palette) + "\4\x10\0\0\0\4\0\x11\0\1"s,
          "P1 3 1 010",
          "P3\n# note\n1 1\n1000\n1 20 300\n",
          "P4 9 1 ab",
          "P5 2 1 4095 abcd",
          "P6 1 1 255 abc"};
}

void Try(std::string_view input) {
  const int64_t pixels = CountPixels(input).value_or(-1);
  if (pixels > kMaxPixels) return;
  CheckPixels(pixels, DecodePicture(input), DecodeMask(input), DecodeDepth(input));
}

}  // namespace whatsit::fuzz
