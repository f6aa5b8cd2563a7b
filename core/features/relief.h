#pragma once

#include <optional>

#include "core/image/crop.h"
#include "core/math/matrix.h"

namespace whatsit {

// For each of 3 x 3 regions, its support and 16 numbers for each of three attributes.
inline constexpr int kReliefShapeSize = 9 * (1 + 3 * 16);

// What depth says of an object: the depth kernel descriptors of Bo, Ren and Fox 2011. Nothing in
// them is learned, so a model can take views with depth at any time.
struct Relief {
  // Absent if the cutout has no HeightMap.
  static std::optional<Relief> Of(const Cutout& cutout);

  // The mean feature maps of the depth's gradient, its binary pattern and the normal's spin, which
  // do not depend on the object's size or distance.
  Vector shape;
  // The standard deviations of its points along the two principal axes of its outline, the longer
  // first. Zero if the camera is not known.
  Eigen::RowVector2f spread_metres;
};

// The mean squared difference of two Relief::shape, over the regions in which both have depth.
// Absent if there are too few of those.
std::optional<float> ShapeDistance(const Vector& a, const Vector& b);

}  // namespace whatsit
