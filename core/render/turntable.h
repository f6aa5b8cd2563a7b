#pragma once

#include "core/image/frame.h"
#include "core/render/synthetic_object.h"

namespace whatsit {

struct TurntableShot {
  // The camera's azimuth around the object, anticlockwise seen from above; 0 is on its x axis.
  float angle_degrees = 0;
  // Of the camera above the object's horizon, in [-90, 90].
  float elevation_degrees = 20;
  cv::Size size = {128, 128};
  cv::Vec3b backdrop = {24, 24, 24};  // RGB.
};

// The rotation, camera from object, of a camera without roll that looks at the object's origin.
cv::Matx33f LookingFrom(float azimuth_degrees, float elevation_degrees);

// The object with its depth, camera and mask (0 or 255). The camera looks at the object's centre,
// from the one distance at which it just fits the picture whichever way it is turned.
Sighting RenderOnTurntable(const SyntheticObject& object, const TurntableShot& shot);

}  // namespace whatsit
