// An input is a Head, then the encoding's name up to a space, then the data.

#include "core/image/raw_image.h"

#include "tests/fuzz/pixels.h"
#include "tests/fuzz/target.h"

namespace whatsit::fuzz {
namespace {

struct Head {
  int64_t width = 0;
  int64_t height = 0;
  int64_t step = 0;
  int64_t byte_order = 0;
  double metres_per_unit = 0;
};

std::string Seed(const Head& head, const std::string& encoding, size_t data_bytes) {
  return std::string(reinterpret_cast<const char*>(&head), sizeof head) + encoding + " " +
         std::string(data_bytes, 'a');
}

}  // namespace

std::vector<std::string> Seeds() {
  return {Seed({3, 2}, "rgb8", 18),       Seed({3, 2, 11}, "bgr8", 20),
          Seed({2, 2}, "rgba8", 16),      Seed({1, 3, 5}, "bgra8", 15),
          Seed({4, 4}, "mono8", 16),      Seed({2, 2, 5, 1, 0.0002}, "16UC1", 10),
          Seed({2, 2, 0, 1}, "32FC1", 16)};
}

void Try(std::string_view input) {
  Head head;
  input.remove_prefix(input.copy(reinterpret_cast<char*>(&head), sizeof head));
  const size_t space = input.find(' ');
  const RawImage image{.encoding = input.substr(0, space),
                       .width = head.width,
                       .height = head.height,
                       .step = head.step,
                       .is_bigendian = head.byte_order % 2 != 0,
                       .data = input.substr(space + 1)};
  const auto scale = head.metres_per_unit == 0 ? std::nullopt : std::optional(head.metres_per_unit);
  const bool is_within_limits = CheckImageSize(head.width, head.height).ok();
  CheckPixels(is_within_limits ? head.width * head.height : -1, PictureFromRaw(image),
              MaskFromRaw(image), DepthFromRaw(image, scale));
}

}  // namespace whatsit::fuzz
