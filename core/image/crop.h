#pragma once

#include "core/image/frame.h"

namespace whatsit {

// An object at a fixed size: its box fills the longer side and keeps its aspect ratio.
struct Crop {
  // Square. Beyond the box, the nearest pixel of the box is repeated.
  cv::Mat3b rgb;
  // How much of each pixel is object, 0 to 255. Without a mask, that is all of the box.
  cv::Mat1b coverage;
};

// `box` must lie inside `rgb`; `mask` is empty or of the size of `rgb`, and non-zero on the object.
Crop NormaliseScale(const cv::Mat3b& rgb, const cv::Mat1b& mask, const cv::Rect& box, int side);

// Resizes without aliasing.
cv::Mat Resize(const cv::Mat& picture, cv::Size size);

}  // namespace whatsit
