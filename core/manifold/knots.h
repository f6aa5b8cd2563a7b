#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/angles.h"
#include "core/math/matrix.h"

namespace whatsit {

// A viewpoint that a spline passes through, and the views that were taught there.
struct Knot {
  float angle_degrees = 0;
  float elevation_degrees = 0;
  std::vector<int> views;
};

// The cost of a spline is cubic in its knots.
inline constexpr int kMaxKnots = 256;

// Groups the views that have an angle. Those within a few degrees share a knot, and so do farther
// ones if there would be more than kMaxKnots. A view without an elevation takes that of the view
// whose row of `features` is nearest to its own, or 0 if none has one.
std::vector<Knot> GroupIntoKnots(const MatrixView& features, std::span<const Viewpoint> viewpoints);

// For each knot, the mean of its views' rows.
Matrix KnotMeans(std::span<const Knot> knots, const MatrixView& features);

// The taught elevation nearest to the given one; absent if no view has one.
std::optional<float> NearestElevation(std::span<const Viewpoint> viewpoints,
                                      float elevation_degrees);

}  // namespace whatsit
