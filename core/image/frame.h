#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace whatsit {

// A pinhole camera of a rectified image, in pixels.
struct Camera {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
};

// One upright picture. Copies share their pixels, which nothing in the core writes to.
struct Frame {
  cv::Mat3b rgb;
  // Empty, or registered to `rgb` and of its size. Zero is a hole.
  cv::Mat1f depth_metres;
  std::optional<Camera> camera;
  // Against gravity, of unit length, in the optical frame: x right, y down, z forward.
  std::optional<cv::Vec3f> up;
};

// Where in a frame an object is. With neither part, the frame shows one object.
struct Region {
  // May reach past the frame, to which it is clipped.
  std::optional<cv::Rect> box;
  // Empty, or of the frame's size. Non-zero marks the object.
  cv::Mat1b mask;
};

// One object in one picture.
struct Sighting {
  Frame frame;
  Region region;
};

}  // namespace whatsit
