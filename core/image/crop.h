#pragma once

#include "core/image/frame.h"

namespace whatsit {

// An object that has been located in a picture, or in a reduced part of one.
struct Cutout {
  cv::Mat3b rgb;
  // Empty if the outline is not known. Otherwise of the size of `rgb`, and non-zero on the object.
  cv::Mat1b mask;
  // Inside `rgb`.
  cv::Rect box;
  // Empty, or of the size of `rgb`. Zero is a hole.
  cv::Mat1f depth_metres;
  // Of `rgb`, however that has been cut, turned or reduced.
  std::optional<Camera> camera;
  // Against gravity, in the frame of `camera`.
  std::optional<cv::Vec3f> up;
};

// An object at a fixed size: its box fills the longer side and keeps its aspect ratio.
struct Crop {
  // Square. Beyond the box, the nearest pixel of the box is repeated.
  cv::Mat3b rgb;
  // How much of each pixel is object, 0 to 255. Without a mask, that is all of the box.
  cv::Mat1b coverage;
};

Crop NormaliseScale(const Cutout& cutout, int side);

// The object and its near surroundings in colour, with a box at most `max_box_side` pixels long.
Cutout ReduceCutout(const Cutout& cutout, int max_box_side);

// Resizes without aliasing.
cv::Mat Resize(const cv::Mat& picture, cv::Size size);

// The picture itself, or a smaller copy whose longer side has `max_side` pixels.
cv::Mat Reduce(const cv::Mat& picture, int max_side);

}  // namespace whatsit
