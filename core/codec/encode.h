#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "absl/status/statusor.h"

// Pixels to the bytes of a file. InvalidArgument for an empty image or one of another type.

namespace whatsit {

// Takes 8-bit grey, RGB or RGBA, or 16-bit grey.
absl::StatusOr<std::string> EncodePng(const cv::Mat& samples);

// `quality` runs from 1 to 100.
absl::StatusOr<std::string> EncodeJpeg(const cv::Mat3b& rgb, int quality);

}  // namespace whatsit
