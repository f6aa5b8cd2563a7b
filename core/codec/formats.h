#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

// One reader per format, for decode.cc alone. Each passes the size in the file's header to
// `check_size` before it allocates, and gives up if that fails.

namespace whatsit::codec {

// An image as its file stores it.
struct StoredImage {
  // With the channels that core/image/samples.h describes.
  cv::Mat samples;
  // How to set it upright, as EXIF and TIFF number the ways: 1 to 8.
  int orientation = 1;
  bool lossy = false;
  // The value of white, if it is not the largest of the samples' type.
  std::optional<int> white;
};

using SizeCheck = absl::FunctionRef<absl::Status(int64_t width, int64_t height)>;

absl::StatusOr<StoredImage> ReadBmp(std::string_view bytes, SizeCheck check_size);
absl::StatusOr<StoredImage> ReadHeic(std::string_view bytes, SizeCheck check_size);
absl::StatusOr<StoredImage> ReadJpeg(std::string_view bytes, SizeCheck check_size);
absl::StatusOr<StoredImage> ReadPng(std::string_view bytes, SizeCheck check_size);
absl::StatusOr<StoredImage> ReadPnm(std::string_view bytes, SizeCheck check_size);
absl::StatusOr<StoredImage> ReadTiff(std::string_view bytes, SizeCheck check_size);
absl::StatusOr<StoredImage> ReadWebp(std::string_view bytes, SizeCheck check_size);

inline constexpr char kTruncated[] = "it is truncated";

// The failure for a file that starts as `format` and cannot be read.
absl::Status Unreadable(const std::string& format, const std::string& reason);

}  // namespace whatsit::codec
