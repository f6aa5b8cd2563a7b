#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "absl/status/statusor.h"

// What the numbers in an image mean as a picture, a mask or a depth map. Files and raw pixels both
// pass through here, so that they give the same answer.
//
// `samples` is always upright, with 1 (grey), 2 (grey, alpha), 3 (RGB) or 4 (RGBA) channels.
// Results may share its memory.

namespace whatsit {

inline constexpr int64_t kMaxImagePixels = 80'000'000;
inline constexpr int64_t kMaxImageSide = 32'000;

// InvalidArgument if an image of this size is empty or over the limits. Call it before allocating.
absl::Status CheckImageSize(int64_t width, int64_t height);

struct Picture {
  cv::Mat3b rgb;
  // 255 where the picture is opaque and 0 where it is transparent; empty if no part is transparent.
  cv::Mat1b mask;
};

// InvalidArgument unless the samples are unsigned and of 8 or 16 bits.
absl::StatusOr<Picture> PictureFromSamples(const cv::Mat& samples);

// 255 where the samples are neither zero nor transparent, and 0 elsewhere. A black shape on a
// transparent ground counts too.
cv::Mat1b MaskFromSamples(const cv::Mat& samples);

// Metres, with zero for a hole: any sample that is not positive and finite. `metres_per_unit` is by
// default 0.001 for integers and 1 for floats. InvalidArgument for colour or 8-bit samples, which
// are a picture of depth and no measurement, and for a scale that is not positive.
absl::StatusOr<cv::Mat1f> DepthFromSamples(const cv::Mat& samples,
                                           std::optional<double> metres_per_unit);

}  // namespace whatsit
