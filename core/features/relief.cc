#include "core/features/relief.h"

#include <algorithm>
#include <cmath>

#include "core/features/gaussian_basis.h"
#include "core/features/height_map.h"
#include "core/features/pixel_attributes.h"
#include "core/math/products.h"

namespace whatsit {
namespace {

constexpr int kSide = HeightMap::kSide;
constexpr int kCells = kSide * kSide;
constexpr int kRegions = 9;
constexpr int kChannels = 16;
constexpr int kRegionSize = kReliefShapeSize / kRegions;
// Together, of the 9 that an object has if it fills its square.
constexpr float kMinSharedSupport = 0.2F;

// From the middle of the map.
float Offset(int index) { return index + 0.5F - kSide / 2.F; }

// The position kernel: each region's share of each cell, summing to 1 over the cells.
const Matrix& RegionWeights() {
  static const Matrix weights = [] {
    Matrix regions(kRegions, kCells);
    for (int region = 0; region < kRegions; ++region) {
      for (int cell = 0; cell < kCells; ++cell) {
        const float x = Offset(cell % kSide) / kSide - 0.28F * (region % 3 - 1);
        const int down = region / 3 - 1;
        const float y = Offset(cell / kSide) / kSide - 0.28F * down;
        regions(region, cell) = std::exp(-30 * (x * x + y * y));
      }
      regions.row(region) /= regions.row(region).sum();
    }
    return regions;
  }();
  return weights;
}

// The normal as a spin image about the line of sight has it: how far it faces the camera, and how
// far away from that line, which tells a bowl from a ball.
Matrix Spins(const HeightMap& map) {
  static const GaussianBasis basis = [] {
    Eigen::Matrix<int, kChannels, 2> grid;
    for (int i = 0; i < kChannels; ++i) grid.row(i) << i % 4 + 1, 2 * (i / 4) - 3;
    return GaussianBasis(0.25F * grid.cast<float>(), 3);
  }();
  Matrix spins(kCells, 2);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const float across = (map.heights(y + 1, x) - map.heights(y + 1, x + 2)) / 2;
      const float down = (map.heights(y, x + 1) - map.heights(y + 2, x + 1)) / 2;
      const float radius = std::sqrt(Offset(x) * Offset(x) + Offset(y) * Offset(y));
      const float facing = 1 / std::sqrt(1 + across * across + down * down);
      spins(y * kSide + x, 0) = facing;
      spins(y * kSide + x, 1) = facing * (across * Offset(x) + down * Offset(y)) / radius;
    }
  }
  return basis.Features(spins);
}

Vector DescribeShape(const HeightMap& map) {
  // So that the three count about alike.
  constexpr float kGradientWeight = 0.7F;
  constexpr float kPatternWeight = 0.5F;
  Matrix weights = RegionWeights();
  weights.array().rowwise() *= Eigen::Map<const Vector>(map.support.data(), kCells).array();
  const Eigen::VectorXf supports = weights.rowwise().sum();
  weights.array().colwise() /= supports.array() + 1e-6F;
  Matrix regions(kRegions, kRegionSize);
  regions << supports,
      kGradientWeight * MultiplySmall(weights, MeasureGradients(map.heights).features),
      kPatternWeight * MultiplySmall(weights, MeasurePatterns(map.heights).features),
      MultiplySmall(weights, Spins(map));
  return Eigen::Map<const Vector>(regions.data(), regions.size());
}

// Each cell counts with its own area in space, or near parts would count for more in a close-up.
Eigen::RowVector2f SpreadInCells(const HeightMap& map) {
  Eigen::Matrix3f moments = Eigen::Matrix3f::Zero();
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const float scale = 1 - map.heights(y + 1, x + 1) / map.distance_cells;
      const Eigen::Vector3f point(scale * Offset(x), scale * Offset(y), 1);
      moments += map.coverage(y, x) * scale * scale * point * point.transpose();
    }
  }
  moments /= moments(2, 2);
  const Eigen::Vector2f mean = moments.col(2).head<2>();
  const Eigen::Matrix2f covariance = moments.topLeftCorner<2, 2>() - mean * mean.transpose();
  // A cell has a variance of 1/12 of its own.
  const float middle = covariance.trace() / 2 + 1.F / 12;
  const float gap = std::hypot((covariance(0, 0) - covariance(1, 1)) / 2, covariance(0, 1));
  return {std::sqrt(middle + gap), std::sqrt(middle - gap)};
}

}  // namespace

std::optional<Relief> Relief::Of(const Cutout& cutout) {
  const std::optional<HeightMap> map = HeightMap::Of(cutout);
  if (!map) return std::nullopt;
  Relief relief{DescribeShape(*map), map->cell_metres * SpreadInCells(*map)};
  if (!cutout.camera || !relief.spread_metres.allFinite()) relief.spread_metres.setZero();
  return relief;
}

std::optional<float> ShapeDistance(const Vector& a, const Vector& b) {
  float shared = 0;
  float sum = 0;
  for (int at = 0; at < kReliefShapeSize; at += kRegionSize) {
    const float support = std::min(a[at], b[at]);
    shared += support;
    sum += support * (a - b).segment<kRegionSize - 1>(at + 1).squaredNorm();
  }
  return shared < kMinSharedSupport ? std::nullopt : std::optional(sum / shared);
}

}  // namespace whatsit
