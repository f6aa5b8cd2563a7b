#include "core/manifold/knots.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace whatsit {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kFinestCellDegrees = 3;

float ElevationOf(int view, const MatrixView& features, std::span<const Viewpoint> viewpoints) {
  if (viewpoints[view].elevation_degrees) return *viewpoints[view].elevation_degrees;
  float elevation_degrees = 0;
  float least = kInfinity;
  for (int other = 0; other < std::ssize(viewpoints); ++other) {
    if (!viewpoints[other].elevation_degrees) continue;
    const float distance = (features.row(other) - features.row(view)).squaredNorm();
    if (distance >= least) continue;
    least = distance;
    elevation_degrees = *viewpoints[other].elevation_degrees;
  }
  return elevation_degrees;
}

void Absorb(const Knot& single, Knot& knot) {
  knot.views.push_back(single.views.front());
  const float share = 1.F / knot.views.size();
  const float turn = std::remainder(single.angle_degrees - knot.angle_degrees, 360.F);
  knot.angle_degrees = WrapDegrees(knot.angle_degrees + share * turn);
  knot.elevation_degrees += share * (single.elevation_degrees - knot.elevation_degrees);
}

std::vector<Knot> MergeWithinCells(const std::vector<Knot>& singles, float cell_degrees) {
  std::map<std::pair<int, int>, int> knot_of_cell;
  std::vector<Knot> knots;
  for (const Knot& single : singles) {
    const std::pair<int, int> cell(
        WrapDegrees(single.angle_degrees + cell_degrees / 2) / cell_degrees,
        std::lround(single.elevation_degrees / cell_degrees));
    const auto [entry, is_new] = knot_of_cell.try_emplace(cell, knots.size());
    if (is_new) {
      knots.push_back(single);
    } else {
      Absorb(single, knots[entry->second]);
    }
  }
  return knots;
}

}  // namespace

std::vector<Knot> GroupIntoKnots(const MatrixView& features,
                                 std::span<const Viewpoint> viewpoints) {
  std::vector<Knot> singles;
  for (int view = 0; view < std::ssize(viewpoints); ++view) {
    if (!viewpoints[view].angle_degrees) continue;
    singles.push_back({WrapDegrees(*viewpoints[view].angle_degrees),
                       std::clamp(ElevationOf(view, features, viewpoints), -90.F, 90.F),
                       {view}});
  }
  for (float cell_degrees = kFinestCellDegrees;; cell_degrees *= 1.25F) {
    std::vector<Knot> knots = MergeWithinCells(singles, cell_degrees);
    if (knots.size() <= kMaxKnots) return knots;
  }
}

Matrix KnotMeans(std::span<const Knot> knots, const MatrixView& features) {
  Matrix means = Matrix::Zero(std::ssize(knots), features.cols());
  for (int i = 0; i < means.rows(); ++i) {
    for (const int view : knots[i].views) means.row(i) += features.row(view);
    means.row(i) /= knots[i].views.size();
  }
  return means;
}

std::optional<float> NearestElevation(std::span<const Viewpoint> viewpoints,
                                      float elevation_degrees) {
  const auto offset = [&](const Viewpoint& viewpoint) {
    return std::abs(viewpoint.elevation_degrees.value_or(kInfinity) - elevation_degrees);
  };
  return std::ranges::min(viewpoints, {}, offset).elevation_degrees;
}

}  // namespace whatsit
