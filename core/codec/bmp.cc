// Windows and OS/2 bitmaps. stb_image lacks run lengths, which ImageMagick writes by default, and
// takes a truncated file for a whole one.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <opencv2/core.hpp>

#include "core/base/status.h"
#include "core/codec/formats.h"

namespace whatsit::codec {
namespace {

enum class Compression : uint32_t { kNone, kRuns8, kRuns4, kFields, kFieldsWithAlpha = 6 };

// Which bits of a pixel hold red, green, blue and alpha.
using Fields = std::array<uint32_t, 4>;

struct Header {
  int64_t width = 0;
  // Negative if the top row comes first.
  int64_t height = 0;
  uint32_t pixel_bits = 0;
  Compression compression = Compression::kNone;
  Fields fields = {};
  // Entries start with blue, green and red.
  std::string_view palette;
  size_t palette_entry_bytes = 4;
  std::string_view pixels;

  cv::Size size() const { return {static_cast<int>(width), static_cast<int>(std::abs(height))}; }
  size_t RowBytes() const { return (width * pixel_bits + 31) / 32 * 4; }
  std::string_view Row(int y) const { return pixels.substr(y * RowBytes(), RowBytes()); }
  bool HasRuns() const {
    return compression == Compression::kRuns8 || compression == Compression::kRuns4;
  }
};

// Little-endian. Bytes past the end count as zero.
uint32_t Number(std::string_view bytes, size_t offset, size_t size) {
  uint32_t number = 0;
  for (size_t i = 0; i < size && offset + i < bytes.size(); ++i) {
    number |= uint32_t{static_cast<uint8_t>(bytes[offset + i])} << (8 * i);
  }
  return number;
}

// Of pixels of 1 to 8 bits, packed from each byte's high end.
uint8_t PackedIndex(std::string_view row, size_t x, uint32_t bits) {
  return Number(row, x * bits / 8, 1) >> (8 - bits - x * bits % 8) & ((1 << bits) - 1);
}

Fields ReadFields(std::string_view bytes, const Header& header, size_t info_bytes) {
  if (header.compression == Compression::kNone) {
    if (header.pixel_bits == 16) return {0x7C00, 0x3E0, 0x1F, 0};
    return {0xFF0000, 0xFF00, 0xFF, header.pixel_bits == 32 ? 0xFF000000 : 0};
  }
  const bool has_alpha = info_bytes >= 56 || header.compression == Compression::kFieldsWithAlpha;
  return {Number(bytes, 54, 4), Number(bytes, 58, 4), Number(bytes, 62, 4),
          has_alpha ? Number(bytes, 66, 4) : 0};
}

bool IsKnownKind(const Header& header) {
  const uint32_t bits = header.pixel_bits;
  switch (header.compression) {
    case Compression::kNone:
      return bits == 24 || (std::has_single_bit(bits) && bits <= 32);
    case Compression::kRuns8:
      return bits == 8;
    case Compression::kRuns4:
      return bits == 4;
    case Compression::kFields:
    case Compression::kFieldsWithAlpha:
      return bits == 16 || bits == 32;
  }
  return false;
}

absl::StatusOr<Header> ReadHeader(std::string_view bytes) {
  constexpr size_t kFileHeaderBytes = 14;
  constexpr size_t kOs2InfoBytes = 12;
  const size_t pixels_offset = Number(bytes, 10, 4);
  const size_t info_bytes = Number(bytes, 14, 4);
  const size_t palette_offset = kFileHeaderBytes + std::max(info_bytes, kOs2InfoBytes);
  if (bytes.size() < std::max(palette_offset, pixels_offset)) return Unreadable("BMP", kTruncated);
  if (pixels_offset < palette_offset) return Unreadable("BMP", "its header is damaged");

  Header header{.palette = bytes.substr(palette_offset, pixels_offset - palette_offset),
                .pixels = bytes.substr(pixels_offset)};
  if (info_bytes == kOs2InfoBytes) {
    header.width = Number(bytes, 18, 2);
    header.height = Number(bytes, 20, 2);
    header.pixel_bits = Number(bytes, 24, 2);
    header.palette_entry_bytes = 3;
  } else {
    header.width = static_cast<int32_t>(Number(bytes, 18, 4));
    header.height = static_cast<int32_t>(Number(bytes, 22, 4));
    header.pixel_bits = Number(bytes, 28, 2);
    header.compression = Compression{Number(bytes.substr(0, palette_offset), 30, 4)};
  }
  if (!IsKnownKind(header)) return Unreadable("BMP", "it is damaged or of a rare kind");
  header.fields = ReadFields(bytes, header, info_bytes);
  return header;
}

// The stream is pairs of a count and the pixels to repeat, in which a count of zero is an escape.
// Pixels that it skips get the first colour, and those past a row's end are padding.
absl::StatusOr<cv::Mat1b> ReadRuns(const Header& header) {
  enum Escape { kEndOfRow, kEndOfImage, kSkip };
  cv::Mat1b indices = cv::Mat1b::zeros(header.size());
  int64_t x = 0;
  int y = 0;
  const auto put = [&](std::string_view pixels, size_t count) {
    for (size_t i = 0; i < count && x < indices.cols; ++i) {
      const size_t place = i % (pixels.size() * 8 / header.pixel_bits);
      indices(y, static_cast<int>(x++)) = PackedIndex(pixels, place, header.pixel_bits);
    }
  };
  const std::string_view stream = header.pixels;
  for (size_t at = 0; y < indices.rows;) {
    if (at + 2 > stream.size()) return Unreadable("BMP", kTruncated);
    const uint32_t count = Number(stream, at++, 1);
    const uint32_t value = Number(stream, at++, 1);
    if (count > 0) {
      put(stream.substr(at - 1, 1), count);
    } else if (value == kEndOfImage) {
      break;
    } else if (value == kEndOfRow) {
      x = 0;
      ++y;
    } else if (value == kSkip) {
      x += Number(stream, at++, 1);
      y += static_cast<int>(Number(stream, at++, 1));
    } else {
      const size_t literal_bytes = (value * header.pixel_bits + 15) / 16 * 2;
      if (at + literal_bytes > stream.size()) return Unreadable("BMP", kTruncated);
      put(stream.substr(at, literal_bytes), value);
      at += literal_bytes;
    }
  }
  return indices;
}

cv::Mat1b ReadIndices(const Header& header) {
  cv::Mat1b indices(header.size());
  for (int y = 0; y < indices.rows; ++y) {
    const std::string_view row = header.Row(y);
    for (int x = 0; x < indices.cols; ++x) indices(y, x) = PackedIndex(row, x, header.pixel_bits);
  }
  return indices;
}

cv::Mat LookUp(const cv::Mat1b& indices, const Header& header) {
  std::array<cv::Vec3b, 256> colours;
  for (size_t i = 0; i < colours.size(); ++i) {
    const uint32_t entry = Number(header.palette, i * header.palette_entry_bytes, 3);
    colours[i] = cv::Vec3b(entry >> 16, entry >> 8, entry);
  }
  cv::Mat3b rgb(indices.size());
  std::transform(indices.datastart, indices.dataend, rgb[0], [&](int i) { return colours[i]; });
  return rgb;
}

void ReadChannel(const Header& header, int channel, cv::Mat& samples) {
  const uint32_t field = header.fields[channel];
  const double scale = 255.0 / std::max(field, 1U);
  const size_t pixel_bytes = header.pixel_bits / 8;
  for (int y = 0; y < samples.rows; ++y) {
    const std::string_view row = header.Row(y);
    for (int x = 0; x < samples.cols; ++x) {
      samples.ptr(y, x)[channel] =
          cvRound((Number(row, x * pixel_bytes, pixel_bytes) & field) * scale);
    }
  }
}

cv::Mat ReadColours(const Header& header) {
  cv::Mat samples(header.size(), header.fields[3] == 0 ? CV_8UC3 : CV_8UC4);
  if (header.pixel_bits == 24) {
    const cv::Mat bgr(header.size(), CV_8UC3, const_cast<char*>(header.pixels.data()),
                      header.RowBytes());
    cv::mixChannels(bgr, samples, {0, 2, 1, 1, 2, 0});
    return samples;
  }
  for (int channel = 0; channel < samples.channels(); ++channel) {
    ReadChannel(header, channel, samples);
  }
  // Most writers of 32 bits leave the fourth byte zero, and mean no transparency by it.
  if (samples.channels() == 4 && cv::sum(samples)[3] == 0) samples += cv::Scalar(0, 0, 0, 255);
  return samples;
}

// In the file's order of rows.
absl::StatusOr<cv::Mat> ReadSamples(const Header& header) {
  if (header.HasRuns()) {
    ASSIGN_OR_RETURN(const cv::Mat1b indices, ReadRuns(header));
    return LookUp(indices, header);
  }
  if (header.pixels.size() < header.RowBytes() * header.size().height) {
    return Unreadable("BMP", kTruncated);
  }
  return header.pixel_bits <= 8 ? LookUp(ReadIndices(header), header) : ReadColours(header);
}

}  // namespace

absl::StatusOr<StoredImage> ReadBmp(std::string_view bytes, SizeCheck check_size) {
  constexpr int kBottomRowFirst = 4;
  ASSIGN_OR_RETURN(const Header header, ReadHeader(bytes));
  RETURN_IF_ERROR(check_size(header.width, std::abs(header.height)));
  ASSIGN_OR_RETURN(const cv::Mat samples, ReadSamples(header));
  return StoredImage{.samples = samples, .orientation = header.height > 0 ? kBottomRowFirst : 1};
}

}  // namespace whatsit::codec
