#pragma once

#include <opencv2/core/types.hpp>

namespace whatsit {

// Where a sketch lies in a frame. Pixel (x, y) of either covers the square from there to
// (x + 1, y + 1).
struct Overlay {
  // The point that is `offset` pixels of the sketch from its centre.
  cv::Point2f At(cv::Point2f offset) const { return centre + axes * offset; }

  // The upright box around a rectangle of `sides` pixels in the middle of the sketch.
  cv::Rect2f Bounds(cv::Size2f sides) const {
    const cv::Point2f half((std::hypot(axes(0, 0) * sides.width, axes(0, 1) * sides.height)) / 2,
                           (std::hypot(axes(1, 0) * sides.width, axes(1, 1) * sides.height)) / 2);
    return {centre - half, centre + half};
  }

  cv::Point2f centre;
  // Its columns are one step across the sketch, and one step down.
  cv::Matx22f axes;
};

// Intersection over union.
inline float BoxOverlap(const cv::Rect2f& a, const cv::Rect2f& b) {
  const float shared = (a & b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

}  // namespace whatsit
