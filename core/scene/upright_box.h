#pragma once

#include <optional>
#include <span>

#include "core/scene/gaze.h"
#include "core/scene/outline.h"

// The box around a whole object, from the side of it that a camera sees.

namespace whatsit {

// How far points reach along three axes, in metres.
struct Bounds {
  // The axes are the columns of a rotation. `points` come from SurfacePoints, and are not empty.
  static Bounds Of(std::span<const cv::Point3f> points, const cv::Matx33f& axes,
                   const Camera& camera);

  cv::Vec3f Sides() const { return high - low; }

  cv::Vec3f low;
  cv::Vec3f high;
};

// Upright axes along the least rectangle around the points' footprint, with x the longer side.
cv::Matx33f FootprintAxes(std::span<const cv::Point3f> points, const Gaze& gaze);

// What is known of an object beside its visible surface.
struct BoxHints {
  // Whether the gaze's `up` is known. If not, it is a guess, and nothing is said to have toppled.
  bool up_known = false;
  // Along `up`, from the camera to the table or board below the object; so usually negative.
  std::optional<float> support_height_metres;
  // From which the camera sees it.
  std::optional<float> angle_degrees;
  // From ObjectExtent.
  std::optional<cv::Point3f> taught_extent_metres;
  // In the optical frame, across the edges of the picture that cut the object off. Zero for none.
  cv::Point3f cut_off;
};

struct UprightBox {
  cv::Point3f centre_metres;
  // Along the object's axes if the hints have an angle and it stands. Otherwise x is the longer.
  cv::Point3f extent_metres;
  // Whether it is too low or too high for an object of the taught extent that stands.
  bool toppled = false;
  // The angle of the hints, as the footprint corrects it. Absent if it has toppled.
  std::optional<float> angle_degrees;
};

// Completes the hidden sides from the taught extent or, without one, by taking the object to be
// symmetric about its middle. `points` come from SurfacePoints, and are not empty.
UprightBox FitUprightBox(std::span<const cv::Point3f> points, const Gaze& gaze,
                         const Camera& camera, const BoxHints& hints);

}  // namespace whatsit
