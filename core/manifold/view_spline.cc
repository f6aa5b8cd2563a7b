#include "core/manifold/view_spline.h"

#include <algorithm>
#include <cmath>

#include "core/math/decompositions.h"

namespace whatsit {
namespace {

constexpr float kMaxRingStepDegrees = 7.5F;
// The kernel falls off over about 1 / kDecay radians.
constexpr float kDecay = 2;
// Lets the spline pass between knots that nearly coincide and yet differ.
constexpr float kSmoothing = 1e-3F;

// Four views round an object are still bridged, but three are not.
constexpr float kAlwaysGapDegrees = 100;
constexpr float kNeverGapDegrees = 60;
constexpr float kGapPerSpacing = 2.5F;
// How far into a gap a view still speaks.
constexpr float kReachDegrees = 15;

// Viewpoints lie on a cylinder, not a sphere: seen from straight above, a turn still changes the
// picture as much as it does from the side.
Eigen::Vector3f OnCylinder(float angle_degrees, float elevation_degrees) {
  const float angle = Radians(angle_degrees);
  return {std::cos(angle), std::sin(angle), Radians(elevation_degrees)};
}

// Matern's kernel of order 3/2 between the columns of `a` and those of `b`.
Matrix Kernel(const Matrix& a, const Matrix& b) {
  Matrix kernel(a.cols(), b.cols());
  for (int i = 0; i < a.cols(); ++i) {
    const auto squares = [&](int axis) { return (b.row(axis).array() - a(axis, i)).square(); };
    auto row = kernel.row(i).array();
    row = kDecay * (squares(0) + squares(1) + squares(2)).sqrt();
    row = (1 + row) * (-row).exp();
  }
  return kernel;
}

// The median step between angles that differ. The last angle is the first plus a whole turn.
float UsualStepDegrees(const std::vector<float>& sorted_degrees) {
  std::vector<float> steps;
  for (size_t i = 1; i < sorted_degrees.size(); ++i) {
    const float step = sorted_degrees[i] - sorted_degrees[i - 1];
    if (step > 1) steps.push_back(step);
  }
  std::ranges::sort(steps);
  return steps[(steps.size() - 1) / 2];
}

}  // namespace

std::vector<float> RingElevations(std::span<const Knot> knots) {
  const auto [lowest, highest] = std::ranges::minmax_element(knots, {}, &Knot::elevation_degrees);
  const Vector rings = Vector::LinSpaced(
      1 + std::ceil((highest->elevation_degrees - lowest->elevation_degrees) / kMaxRingStepDegrees),
      lowest->elevation_degrees, highest->elevation_degrees);
  return {rings.begin(), rings.end()};
}

Matrix SplineWeights(std::span<const Knot> knots, const ViewGrid& grid) {
  Matrix taught(3, knots.size());
  for (int i = 0; i < taught.cols(); ++i) {
    taught.col(i) = OnCylinder(knots[i].angle_degrees, knots[i].elevation_degrees);
  }
  Matrix wanted(3, grid.size());
  for (int i = 0; i < wanted.cols(); ++i) {
    wanted.col(i) = OnCylinder(grid.AngleDegrees(i), grid.ElevationDegrees(i));
  }
  Matrix among_taught = Kernel(taught, taught);
  among_taught.diagonal().array() += kSmoothing;
  return Cholesky(std::move(among_taught)).Solve(Kernel(wanted, taught));
}

std::vector<bool> TaughtAngles(std::span<const Knot> knots, const ViewGrid& grid) {
  std::vector<float> degrees;
  for (const Knot& knot : knots) degrees.push_back(knot.angle_degrees);
  std::ranges::sort(degrees);
  degrees.push_back(degrees.front() + 360);
  const float widest_bridged =
      std::clamp(kGapPerSpacing * UsualStepDegrees(degrees), kNeverGapDegrees, kAlwaysGapDegrees);

  std::vector<bool> taught(grid.angle_count);
  for (int i = 0; i < grid.angle_count; ++i) {
    const float angle = degrees.front() + WrapDegrees(grid.AngleDegrees(i) - degrees.front());
    const auto next = std::upper_bound(degrees.begin() + 1, degrees.end() - 1, angle);
    const float before = angle - *std::prev(next);
    const float after = *next - angle;
    taught[i] =
        *next - *std::prev(next) <= widest_bridged || std::min(before, after) <= kReachDegrees;
  }
  return taught;
}

}  // namespace whatsit
