#pragma once

#include <vector>

#include "core/image/frame.h"

namespace whatsit {

// The pixels of one object in a picture.
struct Outline {
  // Narrows `mask`, which lies at `corner` of the picture, to what it marks. If that is nothing,
  // the box is empty.
  static Outline Of(const cv::Mat1b& mask, const cv::Point& corner);

  // With a mask of the picture's size.
  Region ToRegion(const cv::Size& picture) const;

  cv::Rect box;
  // Of the size of the box, and 255 on the object. Empty if only the box is known.
  cv::Mat1b mask;
};

// About a thousand points of the object's visible surface, in the optical frame. Those at its rim,
// where a sensor mixes it with what lies behind, are left out, and so are strays. None if it has
// too little depth to measure.
std::vector<cv::Point3f> SurfacePoints(const Outline& outline, const cv::Mat1f& depth_metres,
                                       const Camera& camera);

}  // namespace whatsit
