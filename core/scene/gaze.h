#pragma once

#include "core/image/crop.h"

namespace whatsit {

// The axes, in the optical frame, of a camera that has turned on the spot to face an object and
// has no roll: it sees the object as a turntable's camera does.
struct Gaze {
  // Looks at the middle of `box`. Within 10 degrees of straight down or up, where gravity says
  // nothing of roll, the picture's own roll is kept.
  static Gaze At(const cv::Rect& box, const Camera& camera, const cv::Point3f& up);

  // The rotation, camera from object, of an upright object that is seen from `angle_degrees`.
  cv::Matx33f CameraFromObject(float angle_degrees) const;

  // Of the camera above the object's horizon.
  float ElevationDegrees() const;

  cv::Point3f right;
  cv::Point3f down;
  cv::Point3f forward;
  // Against gravity.
  cv::Point3f up;
};

// Which way is up for a camera without roll that sees `box` from `elevation_degrees`.
cv::Point3f UpFromElevation(const cv::Rect& box, const Camera& camera, float elevation_degrees);

// The cutout as Gaze::At sees it, which undoes roll and the slant of an object near the picture's
// edge. It must have a camera and `up`. A large object comes back reduced.
Cutout Straighten(const Cutout& cutout);

}  // namespace whatsit
