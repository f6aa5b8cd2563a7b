#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

// One reader per format, for decode.cc alone. Each calls CheckImageSize before it allocates.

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

absl::StatusOr<StoredImage> ReadBmp(std::string_view bytes);
absl::StatusOr<StoredImage> ReadHeic(std::string_view bytes);
absl::StatusOr<StoredImage> ReadJpeg(std::string_view bytes);
absl::StatusOr<StoredImage> ReadPng(std::string_view bytes);
absl::StatusOr<StoredImage> ReadPnm(std::string_view bytes);
absl::StatusOr<StoredImage> ReadTiff(std::string_view bytes);
absl::StatusOr<StoredImage> ReadWebp(std::string_view bytes);

inline constexpr char kTruncated[] = "it is truncated";

// The failure for a file that starts as `format` and cannot be read.
absl::Status Unreadable(const std::string& format, const std::string& reason);

}  // namespace whatsit::codec
