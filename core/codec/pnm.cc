// Netpbm's P1 to P6. stb_image reads only P5 and P6, ignores the value of white, and leaves 16-bit
// samples in the file's byte order.

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "core/base/status.h"
#include "core/codec/formats.h"

namespace whatsit::codec {
namespace {

struct Header {
  bool is_text = false;
  // One bit a pixel, and 1 is black.
  bool is_bitmap = false;
  int channels = 1;
  int width = 0;
  int height = 0;
  int white = 1;

  size_t RowSamples() const { return static_cast<size_t>(width) * channels; }
  // Of a text file, the fewest that a row can take.
  size_t RowBytes() const {
    if (is_text) return RowSamples();
    return is_bitmap ? (width + 7) / 8 : RowSamples() * (white > 255 ? 2 : 1);
  }
};

// Takes the next decimal number off `text`, with any spaces and comments before it.
absl::StatusOr<int> TakeNumber(std::string_view& text, size_t max_digits = 9) {
  while (!text.empty() && (text[0] == '#' || absl::ascii_isspace(text[0]))) {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
  if (text.empty()) return Unreadable("PNM", kTruncated);
  int number = 0;
  const std::string_view digits = text.substr(0, max_digits);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || number < 0) return Unreadable("PNM", "a number is damaged");
  text.remove_prefix(end - text.data());
  return number;
}

absl::StatusOr<Header> TakeHeader(std::string_view& bytes, SizeCheck check_size) {
  const int kind = bytes[1] - '0';
  bytes.remove_prefix(2);
  Header header{
      .is_text = kind <= 3, .is_bitmap = kind % 3 == 1, .channels = kind % 3 == 0 ? 3 : 1};
  ASSIGN_OR_RETURN(header.width, TakeNumber(bytes));
  ASSIGN_OR_RETURN(header.height, TakeNumber(bytes));
  RETURN_IF_ERROR(check_size(header.width, header.height));
  if (!header.is_bitmap) {
    ASSIGN_OR_RETURN(header.white, TakeNumber(bytes));
  }
  if (header.white < 1 || header.white > UINT16_MAX) {
    return Unreadable("PNM", "its value of white is out of range");
  }
  // One space ends the header, or the two of a Windows line end if the size leaves no doubt.
  const size_t pixel_bytes = header.RowBytes() * header.height;
  if (bytes.size() < 1 + pixel_bytes) return Unreadable("PNM", kTruncated);
  bytes.remove_prefix(bytes.starts_with("\r\n") && bytes.size() == 2 + pixel_bytes ? 2 : 1);
  return header;
}

int BinarySample(const Header& header, const uint8_t* row, size_t index) {
  if (header.is_bitmap) return (row[index / 8] >> (7 - index % 8)) & 1;
  return header.white > 255 ? row[2 * index] << 8 | row[2 * index + 1] : row[index];
}

template <typename Sample>
absl::StatusOr<cv::Mat> ReadSamples(const Header& header, std::string_view bytes) {
  cv::Mat samples(header.height, header.width,
                  CV_MAKETYPE(cv::DataType<Sample>::depth, header.channels));
  const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
  for (int y = 0; y < header.height; ++y) {
    for (size_t i = 0; i < header.RowSamples(); ++i) {
      int value = 0;
      if (header.is_text) {
        ASSIGN_OR_RETURN(value, header.is_bitmap ? TakeNumber(bytes, 1) : TakeNumber(bytes));
      } else {
        value = BinarySample(header, start + y * header.RowBytes(), i);
      }
      samples.ptr<Sample>(y)[i] = cv::saturate_cast<Sample>(header.is_bitmap ? 1 - value : value);
    }
  }
  return samples;
}

}  // namespace

absl::StatusOr<StoredImage> ReadPnm(std::string_view bytes, SizeCheck check_size) {
  ASSIGN_OR_RETURN(const Header header, TakeHeader(bytes, check_size));
  ASSIGN_OR_RETURN(const cv::Mat samples, header.white > 255 ? ReadSamples<uint16_t>(header, bytes)
                                                             : ReadSamples<uint8_t>(header, bytes));
  return StoredImage{.samples = samples, .white = header.white};
}

}  // namespace whatsit::codec
