#include "core/manifold/resample.h"

#include "core/manifold/view_spline.h"
#include "core/math/products.h"

namespace whatsit {

ManifoldSamples ResampleManifold(const MatrixView& features,
                                 std::span<const Viewpoint> viewpoints) {
  ManifoldSamples samples{features, {viewpoints.begin(), viewpoints.end()}};
  const std::vector<Knot> knots = GroupIntoKnots(features, viewpoints);
  if (knots.size() < 2) return samples;

  ViewGrid grid{.elevations_degrees = RingElevations(knots)};
  grid.angle_count = grid.elevations_degrees.size() == 1 ? 360 : 180;
  const Matrix values = KnotMeans(knots, features);
  const Vector mean = MeanRow(values);
  const Matrix offsets = Multiply(SplineWeights(knots, grid), values.rowwise() - mean);
  const std::vector<bool> taught = TaughtAngles(knots, grid);

  samples.points.conservativeResize(features.rows() + grid.size(), Eigen::NoChange);
  for (int point = 0; point < grid.size(); ++point) {
    if (!taught[point % grid.angle_count]) continue;
    samples.points.row(std::ssize(samples.viewpoints)) = mean + offsets.row(point);
    samples.viewpoints.push_back({grid.AngleDegrees(point), grid.ElevationDegrees(point)});
  }
  samples.points.conservativeResize(std::ssize(samples.viewpoints), Eigen::NoChange);
  return samples;
}

}  // namespace whatsit
