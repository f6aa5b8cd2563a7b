#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/image/samples.h"

namespace whatsit {

// Pixels shaped like ROS's sensor_msgs/Image. It owns neither its encoding nor its data.
struct RawImage {
  // rgb8, bgr8, rgba8, bgra8, mono8, 16UC1 or 32FC1.
  std::string_view encoding;
  int64_t width = 0;
  int64_t height = 0;
  // Bytes from one row to the next. Zero: the rows have no padding.
  int64_t step = 0;
  bool is_bigendian = false;
  // step * height bytes, of which the last row's padding may be left out.
  std::string_view data;
};

// Each copies the pixels. InvalidArgument, naming the cause, if the sizes disagree or are over the
// limits, or if the encoding is unknown or unfit for the purpose. samples.h says what values mean.

// An alpha of zero throughout is taken for padding, as camera drivers send it, and not for a mask.
absl::StatusOr<Picture> PictureFromRaw(const RawImage& image);

absl::StatusOr<cv::Mat1b> MaskFromRaw(const RawImage& image);

absl::StatusOr<cv::Mat1f> DepthFromRaw(const RawImage& image,
                                       std::optional<double> metres_per_unit = std::nullopt);

}  // namespace whatsit
