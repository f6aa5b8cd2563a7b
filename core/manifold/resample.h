#pragma once

#include <span>
#include <vector>

#include "core/base/angles.h"
#include "core/math/matrix.h"

namespace whatsit {

// Points of a manifold, a row each, and where each is seen from.
struct ManifoldSamples {
  Matrix points;
  std::vector<Viewpoint> viewpoints;
};

// The views themselves, in order, and then the spline through those that have an angle: at every
// degree for one ring, and every second degree for several. Gaps (TaughtAngles) get no points.
ManifoldSamples ResampleManifold(const MatrixView& features, std::span<const Viewpoint> viewpoints);

}  // namespace whatsit
