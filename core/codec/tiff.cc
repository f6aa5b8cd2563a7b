#include <tiffio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <opencv2/core.hpp>
#include <utility>

#include "core/base/status.h"
#include "core/codec/formats.h"
#include "core/codec/inks.h"
#include "core/image/samples.h"

namespace whatsit::codec {
namespace {

// Enough for one strip of the largest image, at four channels of 16 bits.
constexpr tmsize_t kMaxBufferBytes = kMaxImagePixels * 8;

// The decoders of the rarer ones allocate whatever their own headers ask for.
constexpr auto kCompressions = std::to_array<uint16_t>(
    {COMPRESSION_NONE, COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4,
     COMPRESSION_LZW, COMPRESSION_JPEG, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE,
     COMPRESSION_PACKBITS, COMPRESSION_ZSTD});

// The file that libtiff reads, and the first thing it found wrong.
struct MemoryFile {
  std::string_view bytes;
  toff_t position = 0;
  std::string reason;
  // libtiff goes on without a tag that it cannot read, even the palette.
  bool overrun = false;

  absl::Status Failure() const {
    if (overrun) return Unreadable("TIFF", kTruncated);
    return Unreadable("TIFF", "it is truncated, damaged or of a rare kind (" + reason + ")");
  }
};

tmsize_t Read(thandle_t handle, void* out, tmsize_t size) {
  auto& file = *static_cast<MemoryFile*>(handle);
  const size_t start = std::min<toff_t>(file.position, file.bytes.size());
  const size_t count = file.bytes.copy(static_cast<char*>(out), size, start);
  file.overrun |= std::cmp_less(count, size);
  file.position += count;
  return static_cast<tmsize_t>(count);
}

toff_t Size(thandle_t handle) { return static_cast<MemoryFile*>(handle)->bytes.size(); }

toff_t Seek(thandle_t handle, toff_t offset, int whence) {
  toff_t& position = static_cast<MemoryFile*>(handle)->position;
  if (whence == SEEK_CUR) offset += position;
  if (whence == SEEK_END) offset += Size(handle);
  return position = offset;
}

int KeepError(TIFF* /*tiff*/, void* user, const char* /*module*/, const char* format,
              va_list arguments) {
  char text[200];
  std::vsnprintf(text, sizeof text, format, arguments);
  std::string& reason = static_cast<MemoryFile*>(user)->reason;
  if (reason.empty()) reason = text;
  return 1;
}

std::unique_ptr<TIFF, decltype(&TIFFClose)> Open(MemoryFile& file) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kMaxBufferBytes);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), KeepError, &file);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto close = [](thandle_t) { return 0; };
  return {TIFFClientOpenExt("image", "rm", &file, Read, write, Seek, close, Size, nullptr, nullptr,
                            options.get()),
          TIFFClose};
}

template <typename T>
T Field(TIFF* tiff, uint32_t tag) {
  T value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

// The size of strips and tiles is the file's choice, and sets the memory and time to decode it.
absl::Status CheckStorage(TIFF* tiff, double pixels) {
  if (std::ranges::count(kCompressions, Field<uint16_t>(tiff, TIFFTAG_COMPRESSION)) == 0) {
    return Unreadable("TIFF", "its compression is a rare one, and not LZW, ZIP, JPEG or the like");
  }
  // Five channels of 16 bits, twice over, and the tiles that reach past a small picture.
  const double most_bytes = 20 * pixels + (64 << 20);
  const double bytes = TIFFIsTiled(tiff) != 0
                           ? static_cast<double>(TIFFTileSize64(tiff)) * TIFFNumberOfTiles(tiff)
                           : static_cast<double>(TIFFStripSize64(tiff)) * TIFFNumberOfStrips(tiff);
  if (bytes > 0 && bytes <= most_bytes) return absl::OkStatus();
  return Unreadable("TIFF", "its tiles or channels are out of all proportion to its size");
}

std::optional<int> SampleDepth(TIFF* tiff) {
  const int bits = Field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
  const int format = Field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_IEEEFP) {
    if (bits == 32) return CV_32F;
    if (bits == 64) return CV_64F;
  } else {
    if (bits == 8) return CV_8U;
    if (bits == 16) return format == SAMPLEFORMAT_INT ? CV_16S : CV_16U;
    if (bits == 32) return CV_32S;
  }
  return std::nullopt;
}

// The OpenCV type of a pixel, if its samples lie side by side.
std::optional<int> InterleavedType(TIFF* tiff) {
  const std::optional<int> depth = SampleDepth(tiff);
  const int channels = Field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const bool in_planes = Field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG;
  if (!depth || channels > CV_CN_MAX || (channels > 1 && in_planes)) return std::nullopt;
  return CV_MAKETYPE(*depth, channels);
}

// The type of grey, RGB or CMYK, with or without alpha. These are read as they are, because
// libtiff's conversion to RGBA keeps only 8 bits, and drops some of their alphas.
std::optional<int> PlainType(TIFF* tiff) {
  const std::optional<int> type = InterleavedType(tiff);
  if (!type) return std::nullopt;
  const int photometric = Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
  const int channels = CV_MAT_CN(*type);
  const bool is_unsigned = CV_MAT_DEPTH(*type) == CV_8U || CV_MAT_DEPTH(*type) == CV_16U;
  const bool is_plain =
      (photometric == PHOTOMETRIC_MINISBLACK && channels <= 2) ||
      (photometric == PHOTOMETRIC_RGB && (channels == 3 || channels == 4)) ||
      (photometric == PHOTOMETRIC_SEPARATED && (channels == 4 || channels == 5) && is_unsigned);
  return is_plain ? type : std::nullopt;
}

bool ReadScanlines(TIFF* tiff, cv::Mat& samples) {
  for (int y = 0; y < samples.rows; ++y) {
    if (TIFFReadScanline(tiff, samples.ptr(y), y) < 0) return false;
  }
  return true;
}

bool ReadTiles(TIFF* tiff, cv::Mat& samples) {
  const auto width = Field<uint32_t>(tiff, TIFFTAG_TILEWIDTH);
  const auto height = Field<uint32_t>(tiff, TIFFTAG_TILELENGTH);
  if (!CheckImageSize(width, height).ok()) return false;
  cv::Mat tile = cv::Mat::zeros(static_cast<int>(height), static_cast<int>(width), samples.type());
  for (int y = 0; y < samples.rows; y += tile.rows) {
    for (int x = 0; x < samples.cols; x += tile.cols) {
      // The size is given because a tile may have several layers, of which the first is the
      // picture.
      const uint32_t number = TIFFComputeTile(tiff, x, y, 0, 0);
      if (TIFFReadEncodedTile(tiff, number, tile.data, tile.dataend - tile.data) < 0) return false;
      const cv::Size part(std::min(tile.cols, samples.cols - x),
                          std::min(tile.rows, samples.rows - y));
      tile(cv::Rect({0, 0}, part)).copyTo(samples(cv::Rect({x, y}, part)));
    }
  }
  return true;
}

bool ReadInterleaved(TIFF* tiff, cv::Mat& samples) {
  return TIFFIsTiled(tiff) != 0 ? ReadTiles(tiff, samples) : ReadScanlines(tiff, samples);
}

bool ReadPlain(TIFF* tiff, cv::Mat& samples) {
  if (!ReadInterleaved(tiff, samples)) return false;
  if (Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_SEPARATED) {
    // Alpha is the one channel that stays as it is.
    cv::Mat inks = samples.reshape(1, static_cast<int>(samples.total())).colRange(0, 4);
    cv::bitwise_not(inks, inks);
    samples = RgbFromInvertedInks(samples);
  }
  return true;
}

// libtiff can flip but not turn, so it is asked for the file's own orientation.
bool ReadRgba(TIFF* tiff, int orientation, cv::Mat& samples) {
  static_assert(std::endian::native == std::endian::little, "red is a pixel's lowest byte");
  // The conversion leaves a palette's alpha out.
  cv::Mat index_and_alpha;
  if (Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE &&
      InterleavedType(tiff) == CV_8UC2) {
    index_and_alpha = cv::Mat::zeros(samples.size(), CV_8UC2);
    if (!ReadInterleaved(tiff, index_and_alpha)) return false;
  }
  if (TIFFReadRGBAImageOriented(tiff, samples.cols, samples.rows, samples.ptr<uint32_t>(),
                                orientation, /*stop_on_error=*/1) == 0) {
    return false;
  }
  if (!index_and_alpha.empty()) cv::mixChannels(index_and_alpha, samples, {1, 3});
  return true;
}

}  // namespace

absl::StatusOr<StoredImage> ReadTiff(std::string_view bytes, SizeCheck check_size) {
  MemoryFile file{bytes};
  const auto owner = Open(file);
  TIFF* tiff = owner.get();
  if (tiff == nullptr || file.overrun) return file.Failure();
  const auto width = Field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const auto height = Field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  RETURN_IF_ERROR(check_size(width, height));
  RETURN_IF_ERROR(CheckStorage(tiff, static_cast<double>(width) * height));

  const std::optional<int> plain_type = PlainType(tiff);
  // Zeros, because some of libtiff's decoders pass over pixels that a damaged file lacks.
  StoredImage image{.samples = cv::Mat::zeros(static_cast<int>(height), static_cast<int>(width),
                                              plain_type.value_or(CV_8UC4)),
                    .orientation = Field<uint16_t>(tiff, TIFFTAG_ORIENTATION),
                    .lossy = Field<uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG};
  const bool is_whole = plain_type ? ReadPlain(tiff, image.samples)
                                   : ReadRgba(tiff, image.orientation, image.samples);
  if (!is_whole || file.overrun) return file.Failure();
  return image;
}

}  // namespace whatsit::codec
