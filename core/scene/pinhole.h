#pragma once

#include <algorithm>
#include <cmath>

#include "core/image/frame.h"
#include "core/image/usual_camera.h"

// Between pixels and the optical frame. The centre of the top left pixel is (0, 0).

namespace whatsit {

// False for a hole, and for what no depth camera measures, such as millimetres taken for metres.
inline bool IsMeasured(float depth_metres) { return depth_metres > 0.01F && depth_metres < 100; }

inline float Length(const cv::Point3f& vector) { return std::sqrt(vector.dot(vector)); }

// Zero stays zero.
inline cv::Point3f Normalised(const cv::Point3f& vector) {
  return vector * (1 / std::max(Length(vector), 1e-20F));
}

inline cv::Point2f CentreOf(const cv::Rect& box) {
  return {box.x + (box.width - 1) / 2.F, box.y + (box.height - 1) / 2.F};
}

// The point at a depth of 1 that a pixel shows.
inline cv::Point3f RayThrough(const Camera& camera, const cv::Point2f& pixel) {
  return {static_cast<float>((pixel.x - camera.cx) / camera.fx),
          static_cast<float>((pixel.y - camera.cy) / camera.fy), 1};
}

inline cv::Point2f PixelOf(const Camera& camera, const cv::Point3f& point) {
  return {static_cast<float>(camera.fx * point.x / point.z + camera.cx),
          static_cast<float>(camera.fy * point.y / point.z + camera.cy)};
}

// The camera of a window of the picture, once that has been resized to `size`.
inline Camera CameraOfWindow(const Camera& camera, const cv::Rect& window, const cv::Size& size) {
  const double across = static_cast<double>(size.width) / window.width;
  const double down = static_cast<double>(size.height) / window.height;
  return {camera.fx * across, camera.fy * down, (camera.cx - window.x + 0.5) * across - 0.5,
          (camera.cy - window.y + 0.5) * down - 0.5};
}

// The frame's camera, or else a usual one: 60 degrees across, or less if it is a small crop. A
// wrong camera leaves planes flat and neighbours close, so it serves to find objects, though not to
// measure them.
inline Camera CameraOrUsual(const Frame& frame) {
  const double focal = kUsualFocalLength * std::max({frame.rgb.cols, frame.rgb.rows, 320}) / 640;
  return frame.camera.value_or(
      Camera{focal, focal, (frame.rgb.cols - 1) / 2.0, (frame.rgb.rows - 1) / 2.0});
}

// The box with a margin on every side, as far as that lies in the picture.
inline cv::Rect Widened(const cv::Rect& box, int margin, const cv::Size& picture) {
  const cv::Point pad(margin, margin);
  return cv::Rect(box.tl() - pad, box.br() + pad) & cv::Rect({0, 0}, picture);
}

inline int LongerSide(const cv::Size& size) { return std::max(size.width, size.height); }

}  // namespace whatsit
