#include <stb_image.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/base/status.h"
#include "core/codec/formats.h"

namespace whatsit::codec {
namespace {

// stb_image takes whatever lies past the end for zeros, so its reads are watched.
struct Input {
  std::string_view unread;
  bool overrun = false;
};

int Read(void* user, char* out, int size) {
  auto& input = *static_cast<Input*>(user);
  input.overrun |= input.unread.empty();
  const size_t count = input.unread.copy(out, size);
  input.unread.remove_prefix(count);
  return static_cast<int>(count);
}

void Skip(void* user, int size) {
  std::string_view& unread = static_cast<Input*>(user)->unread;
  unread.remove_prefix(std::min<size_t>(size, unread.size()));
}

int AtEnd(void* user) { return static_cast<Input*>(user)->unread.empty() ? 1 : 0; }

constexpr stbi_io_callbacks kCallbacks = {Read, Skip, AtEnd};

}  // namespace

absl::StatusOr<StoredImage> ReadBmp(std::string_view bytes, SizeCheck check_size) {
  int width = 0;
  int height = 0;
  int channels = 0;
  Input header{bytes};
  if (stbi_info_from_callbacks(&kCallbacks, &header, &width, &height, &channels) == 0) {
    return Unreadable("BMP", "it is damaged or run-length encoded");
  }
  // A negative height says that the top row comes first.
  RETURN_IF_ERROR(check_size(width, std::abs(int64_t{height})));

  Input input{bytes};
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&kCallbacks, &input, &width, &height, &channels, 0),
      stbi_image_free);
  if (input.overrun) return Unreadable("BMP", kTruncated);
  if (!pixels) return Unreadable("BMP", "it is damaged");
  return StoredImage{.samples = cv::Mat(height, width, CV_8UC(channels), pixels.get()).clone()};
}

}  // namespace whatsit::codec
