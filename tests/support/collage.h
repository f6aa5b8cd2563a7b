#pragma once

#include <opencv2/core/mat.hpp>

#include "core/base/random.h"
#include "core/image/frame.h"

// Cluttered frames, put together from pictures. They share no code with what training learns from.

namespace whatsit {

// An object's picture and mask, cut to its box and resized until that is `side` pixels long.
struct Sticker {
  // `sighting` has a mask.
  Sticker(const Sighting& sighting, int side);

  // Returns its box, clipped to the canvas.
  cv::Rect StickOn(cv::Mat3b& canvas, cv::Point corner) const;

  cv::Mat3b rgb;
  cv::Mat1b mask;
};

// Overlapping discs, boxes and lines of all sizes and colours.
cv::Mat3b ShapeClutter(cv::Size size, Random random);

}  // namespace whatsit
