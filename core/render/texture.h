#pragma once

#include <opencv2/core/mat.hpp>

#include "core/base/random.h"

namespace whatsit {

enum class Pattern {
  kPlain,
  kMottled,
  kStripes,
  kSpots,
  kEmblem,  // One motif on a plain ground.
  kPrint,   // Packaging: bands, a motif, a name and small print, unlike on its two halves.
};

// RGB.
struct Palette {
  cv::Vec3b ground;
  cv::Vec3b figure;
  cv::Vec3b accent;
};

// `saturation` and `value` lie in [0, 1].
cv::Vec3b FromHsv(float hue_degrees, float saturation, float value);

// Textures with the same `layout` are in one style; `detail` sets them apart.
cv::Mat3b PaintTexture(Pattern pattern, const Palette& palette, Random layout, Random detail);

}  // namespace whatsit
