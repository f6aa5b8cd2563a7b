#pragma once

#include <cstdint>
#include <limits>
#include <opencv2/core.hpp>

#include "core/image/samples.h"
#include "tests/fuzz/target.h"

namespace whatsit::fuzz {

// What samples.h promises of one image read in all three ways. `pixels` is the count that a server
// would have set memory aside for.
inline void CheckPixels(int64_t pixels, const absl::StatusOr<Picture>& picture,
                        const absl::StatusOr<cv::Mat1b>& mask,
                        const absl::StatusOr<cv::Mat1f>& depth) {
  const auto check_size = [&](const cv::Mat& image) {
    Require(static_cast<int64_t>(image.total()) == pixels, "an image has the size it states");
  };
  if (picture.ok()) check_size(picture->rgb);
  if (picture.ok() && !picture->mask.empty()) check_size(picture->mask);
  if (mask.ok()) check_size(*mask);
  if (!depth.ok()) return;
  check_size(*depth);
  for (const float metres : *depth) {
    Require(metres >= 0 && metres <= std::numeric_limits<float>::max(), "depth is finite");
  }
}

}  // namespace whatsit::fuzz
