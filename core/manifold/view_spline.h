#pragma once

#include <span>
#include <vector>

#include "core/manifold/knots.h"

// The interpolant between an object's views (docs/pose.md). Every function needs at least one knot.

namespace whatsit {

// Evenly spaced viewpoints: rings of `angle_count` angles from 0, numbered ring by ring.
struct ViewGrid {
  int angle_count = 0;
  std::vector<float> elevations_degrees;

  int size() const { return angle_count * static_cast<int>(elevations_degrees.size()); }
  float AngleDegrees(int point) const { return point % angle_count * 360.F / angle_count; }
  float ElevationDegrees(int point) const { return elevations_degrees[point / angle_count]; }
};

// Rings from the lowest knot to the highest, close enough to stand for the elevations between.
std::vector<float> RingElevations(std::span<const Knot> knots);

// A row w for each point of the grid, with a column for each knot. With the knots' features as the
// rows of X and their mean m, the manifold at that point is m + w (X - m).
Matrix SplineWeights(std::span<const Knot> knots, const ViewGrid& grid);

// For each angle of the grid, whether the spline may be believed there: false inside a gap that is
// wide, or much wider than the knots' usual spacing.
std::vector<bool> TaughtAngles(std::span<const Knot> knots, const ViewGrid& grid);

}  // namespace whatsit
