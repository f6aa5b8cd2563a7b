#include <tiffio.h>

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <cstdio>
#include <memory>

#include "core/base/status.h"
#include "core/codec/formats.h"
#include "core/image/samples.h"

namespace whatsit::codec {
namespace {

// Enough for one strip of the largest image, at four channels of 16 bits.
constexpr tmsize_t kMaxBufferBytes = kMaxImagePixels * 8;

// The file that libtiff reads, and the first thing it found wrong.
struct MemoryFile {
  std::string_view bytes;
  toff_t position = 0;
  std::string reason;

  absl::Status Failure() const {
    return Unreadable("TIFF", "it is truncated, damaged or of a rare kind (" + reason + ")");
  }
};

tmsize_t Read(thandle_t handle, void* out, tmsize_t size) {
  auto& file = *static_cast<MemoryFile*>(handle);
  if (file.position >= file.bytes.size()) return 0;
  const size_t count = file.bytes.copy(static_cast<char*>(out), size, file.position);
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

// The OpenCV type of a single channel of more than 8 bits, whose exact values matter.
std::optional<int> MeasurementType(TIFF* tiff) {
  if (Field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) != 1 ||
      Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_MINISBLACK) {
    return std::nullopt;
  }
  const int bits = Field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
  const int format = Field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_IEEEFP) {
    if (bits == 32) return CV_32F;
    if (bits == 64) return CV_64F;
  } else {
    if (bits == 16) return format == SAMPLEFORMAT_INT ? CV_16S : CV_16U;
    if (bits == 32) return CV_32S;
  }
  return std::nullopt;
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
  cv::Mat tile(static_cast<int>(height), static_cast<int>(width), samples.type());
  for (int y = 0; y < samples.rows; y += tile.rows) {
    for (int x = 0; x < samples.cols; x += tile.cols) {
      if (TIFFReadTile(tiff, tile.data, x, y, 0, 0) < 0) return false;
      const cv::Size part(std::min(tile.cols, samples.cols - x),
                          std::min(tile.rows, samples.rows - y));
      tile(cv::Rect({0, 0}, part)).copyTo(samples(cv::Rect({x, y}, part)));
    }
  }
  return true;
}

// libtiff can flip but not turn, so it is asked for the file's own orientation.
bool ReadRgba(TIFF* tiff, int orientation, cv::Mat& samples) {
  static_assert(std::endian::native == std::endian::little, "red is a pixel's lowest byte");
  return TIFFReadRGBAImageOriented(tiff, samples.cols, samples.rows, samples.ptr<uint32_t>(),
                                   orientation, /*stop_on_error=*/1) != 0;
}

}  // namespace

absl::StatusOr<StoredImage> ReadTiff(std::string_view bytes, SizeCheck check_size) {
  MemoryFile file{bytes};
  const auto owner = Open(file);
  TIFF* tiff = owner.get();
  if (tiff == nullptr) return file.Failure();
  const auto width = Field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const auto height = Field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  RETURN_IF_ERROR(check_size(width, height));

  const std::optional<int> measurement = MeasurementType(tiff);
  StoredImage image{.samples = cv::Mat(static_cast<int>(height), static_cast<int>(width),
                                       measurement.value_or(CV_8UC4)),
                    .orientation = Field<uint16_t>(tiff, TIFFTAG_ORIENTATION),
                    .lossy = Field<uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG};
  const auto read_measurements = TIFFIsTiled(tiff) != 0 ? ReadTiles : ReadScanlines;
  const bool is_whole = measurement ? read_measurements(tiff, image.samples)
                                    : ReadRgba(tiff, image.orientation, image.samples);
  if (!is_whole) return file.Failure();
  return image;
}

}  // namespace whatsit::codec
