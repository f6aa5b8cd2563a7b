#pragma once

#include <opencv2/core/mat.hpp>

namespace whatsit {

struct VideoFrame {
  // Upright.
  cv::Mat3b rgb;
  // Since the first frame.
  double seconds = 0;
  // The share of the video's length that has passed, in [0, 1). Zero for a camera.
  double progress = 0;
};

}  // namespace whatsit
