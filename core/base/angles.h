#pragma once

#include <cmath>
#include <numbers>
#include <optional>

namespace whatsit {

// Where the camera stood when it saw an object. Either part may be unknown.
struct Viewpoint {
  // Azimuth around the object, anticlockwise seen from above, in [0, 360).
  std::optional<float> angle_degrees;
  // Above the object's horizon, in [-90, 90].
  std::optional<float> elevation_degrees;

  bool operator==(const Viewpoint&) const = default;
};

constexpr float Radians(float degrees) { return degrees * (std::numbers::pi_v<float> / 180); }
constexpr float Degrees(float radians) { return radians * (180 / std::numbers::pi_v<float>); }

// The same direction, in [0, 360).
inline float WrapDegrees(float degrees) {
  const float wrapped = degrees - 360 * std::floor(degrees / 360);
  return wrapped >= 0 && wrapped < 360 ? wrapped : 0;
}

// The shorter way round between two directions, in [0, 180].
inline float DegreesBetween(float a_degrees, float b_degrees) {
  const float turn = WrapDegrees(a_degrees - b_degrees);
  return turn > 180 ? 360 - turn : turn;
}

}  // namespace whatsit
