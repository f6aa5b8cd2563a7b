#pragma once

#include <vector>

#include "core/manifold/pose_manifold.h"

namespace whatsit {

// What an object's views say about any query's residual: its squared distance from the manifold.
struct AnglePrior {
  // For each of the evenly spaced angles from 0, whether it was taught (TaughtAngles).
  std::vector<bool> taught;
  // The residual that a view from an untaught side may reach by chance resemblance.
  float untaught_residual = 0;
  // By how much the residuals at two angles that look the same may differ through interpolation.
  float twin_tolerance = 0;
};

// The angle and its uncertainty (docs/pose.md), from a query's residual at each of those angles.
ManifoldAngle EstimateAngle(const Vector& residuals, const AnglePrior& prior);

}  // namespace whatsit
