#include "core/render/turntable.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "core/base/angles.h"
#include "core/render/render.h"

namespace whatsit {
namespace {

constexpr float kHalfFieldDegrees = 12;  // Across the shorter side.
constexpr float kMargin = 1.03F;

}  // namespace

cv::Matx33f LookingFrom(float azimuth_degrees, float elevation_degrees) {
  // A camera on the x axis has the object's y to its right and the object's z above.
  const cv::Matx33f from_x_axis(0, 1, 0, 0, 0, -1, -1, 0, 0);
  return from_x_axis * AboutY(elevation_degrees) * AboutZ(-azimuth_degrees);
}

Sighting RenderOnTurntable(const SyntheticObject& object, const TurntableShot& shot) {
  const double focal =
      std::min(shot.size.width, shot.size.height) / (2 * std::tan(Radians(kHalfFieldDegrees)));
  const Camera camera{focal, focal, (shot.size.width - 1) / 2.0, (shot.size.height - 1) / 2.0};
  const float distance_metres =
      kMargin * object.radius_metres / std::sin(Radians(kHalfFieldDegrees));
  const Pose pose{LookingFrom(shot.angle_degrees, shot.elevation_degrees), {0, 0, distance_metres}};
  const Rendering rendering = Render({{&object, pose}}, camera, shot.size, shot.backdrop);
  return {rendering.frame, {.mask = rendering.labels != 0}};
}

}  // namespace whatsit
