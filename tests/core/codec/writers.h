#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

// Picture files for the tests and the fuzzer's seeds, made by each format's own library or by hand.

namespace whatsit::writers {

// Smooth, so that lossy formats keep it, and unlike itself under every turn and flip.
cv::Mat3b Ramp(int width = 96, int height = 64);

std::string Bytes(const cv::Mat& samples);

// A block of EXIF data that holds an orientation alone.
std::string Exif(int orientation);

// Grey, RGB or inverted CMYK.
std::string Jpeg(const cv::Mat& samples, bool progressive = false);
std::string JpegWithExif(const cv::Mat3b& rgb, const std::string& exif);

// A chunk with its length and checksum, and a file up to its first chunk after the header.
std::string PngChunk(const std::string& type, const std::string& data);
std::string PngHeader(uint32_t width, uint32_t height);
std::string PngWithExif(const cv::Mat3b& rgb, const std::string& exif);

// Lossless RGB or RGBA.
std::string Webp(const cv::Mat& samples, const std::string& exif = "");

// RGB or RGBA. Empty if this libheif has no encoder.
std::string Heic(const cv::Mat& samples, int orientation = 1);

// Big-endian, so that wide samples need swapping. `tags` hold one integer each and override the
// defaults, which are strips of grey or RGB. A palette's entry i is (i, 2 * i, 3 * i).
std::string Tiff(const cv::Mat& samples, const std::map<uint32_t, int>& tags = {});

// `table` is the palette or the colours' bit fields.
std::string BmpHeader(int width, int height, int pixel_bits = 24, int compression = 0,
                      const std::vector<int>& table = {});
// The width must be a multiple of four.
std::string Bmp(const cv::Mat3b& rgb);

}  // namespace whatsit::writers
