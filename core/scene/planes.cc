#include "core/scene/planes.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <span>

#include "core/base/random.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// A shelf shows a wall, two sides, a floor, and several boards from above or below.
constexpr int kMaxPlanes = 12;
constexpr int kTrials = 16;
constexpr int kJudges = 160;
constexpr float kMinShare = 0.008F;
constexpr size_t kMinCells = 12;
// The cosine of 30 degrees. Without it, a plane takes a slice of everything that it cuts.
constexpr float kMinAgreement = 0.866F;

struct Sample {
  cv::Point3f point;
  cv::Point3f normal;
  float tolerance_metres;
  int cell;
};

struct Plane {
  bool Holds(const Sample& sample, float looseness = 1) const {
    return std::abs(normal.dot(sample.point - point)) < looseness * sample.tolerance_metres &&
           normal.dot(sample.normal) > kMinAgreement;
  }

  cv::Point3f point;
  cv::Point3f normal;
};

// Fits inverse depth as a linear function of the ray, in which the noise is even, to the samples
// that `plane` holds.
Plane Refit(const Plane& plane, std::span<const Sample> samples, float looseness) {
  cv::Matx33d moments;
  cv::Vec3d targets;
  cv::Point3f sum;
  for (const Sample& sample : samples) {
    if (!plane.Holds(sample, looseness)) continue;
    const double inverse = 1 / sample.point.z;
    const double x = sample.point.x * inverse;
    const double y = sample.point.y * inverse;
    moments += cv::Matx33d(x * x, x * y, x, x * y, y * y, y, x, y, 1);
    targets += cv::Vec3d(x * inverse, y * inverse, inverse);
    sum += sample.point;
  }
  const cv::Point3f slope = cv::Vec3f(moments.solve(targets, cv::DECOMP_LU));
  if (moments(2, 2) < 4 || slope == cv::Point3f()) return plane;
  // The plane is slope . p = 1.
  const cv::Point3f centroid = sum / moments(2, 2);
  return {centroid + slope * ((1 - slope.dot(centroid)) / slope.dot(slope)), -Normalised(slope)};
}

// One sample and its normal are a plane already, though a rough one.
Plane LargestPlane(std::span<const Sample> samples, Random& random) {
  std::vector<Sample> judges(kJudges);
  for (Sample& judge : judges) judge = samples[random.Below(static_cast<int>(samples.size()))];
  Plane best;
  ptrdiff_t most = -1;
  for (const Sample& seed : std::span(judges).first(kTrials)) {
    if (most > 0 && best.Holds(seed)) continue;
    const Plane plane = Refit({seed.point, seed.normal}, judges, 2);
    const ptrdiff_t votes =
        std::ranges::count_if(judges, [&](const Sample& judge) { return plane.Holds(judge); });
    if (votes <= most) continue;
    most = votes;
    best = plane;
  }
  return Refit(Refit(Refit(best, judges, 1.5F), samples, 1), samples, 0.7F);
}

}  // namespace

std::vector<FlatCells> FindPlanes(const PointGrid& grid, float slack_metres) {
  std::vector<Sample> samples;
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    const cv::Point3f normal = grid.NormalAt(cell);
    if (normal == cv::Point3f()) continue;
    samples.push_back({grid[cell], normal, slack_metres + grid.NoiseMetres(grid[cell].z), cell});
  }
  const size_t least = std::max(kMinCells, static_cast<size_t>(kMinShare * samples.size()));
  Random random(0);
  std::vector<FlatCells> planes;
  for (int attempt = 0; attempt < kMaxPlanes && samples.size() >= least; ++attempt) {
    const Plane plane = LargestPlane(samples, random);
    FlatCells flat{plane.point, plane.normal};
    // With its fringe, which would otherwise come back as a second plane.
    std::erase_if(samples, [&](const Sample& sample) {
      if (plane.Holds(sample)) flat.cells.push_back(sample.cell);
      return plane.Holds(sample, 1.5F);
    });
    if (flat.cells.size() >= least) planes.push_back(std::move(flat));
  }
  return planes;
}

}  // namespace whatsit
