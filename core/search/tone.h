#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace whatsit {

// A colour as lightness, red against green, and yellow against blue, with a fourth number that is
// always zero so that it fills a vector register. Exposure moves the first alone, and a usual
// change of light moves each by about 0.1.
using Tone = Eigen::Array4f;

inline constexpr int kToneBands = 3;
// Edges are mostly steps in lightness, and small ones. They count this many times a step in hue.
inline constexpr float kLightnessEdgeGain = 2;

// From 8-bit levels.
inline Tone ToTone(float red, float green, float blue) {
  // Keeps the noise of dark pixels from counting as a strong hue.
  constexpr float kDarkLevel = 40;
  const float scale = 1 / (std::max({red, green, blue}) + kDarkLevel);
  return {std::sqrt((red + green + blue + 12) * (1.F / 777)), (red - green) * scale,
          (red + green - 2 * blue) * 0.577F * scale, 0};
}

}  // namespace whatsit
