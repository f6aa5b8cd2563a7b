#include "core/manifold/pose_manifold.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/manifold/angle_estimate.h"
#include "core/manifold/view_spline.h"
#include "core/math/products.h"

namespace whatsit {
namespace {

// Steps of 3 degrees; a parabola finds the minimum between them.
constexpr int kAngleCount = 120;

// Views this far apart show other sides of an object.
constexpr float kOtherSideDegrees = 45;
// The squared distance between other sides of an everyday object, for one that was taught from one.
constexpr float kUsualOtherSide = 0.05F;
// Shares of the squared distance from a knot to the most similar other side, and to any other knot.
constexpr float kUntaughtShare = 0.38F;
constexpr float kTwinShare = 0.1F;

// The median, over knots, of the squared distance to the most similar knot that is at least
// `apart_degrees` away. `gram` holds the knots' dot products.
std::optional<float> UsualNearest(const std::vector<Knot>& knots, const Matrix& gram,
                                  float apart_degrees) {
  std::vector<float> nearest;
  for (int i = 0; i < gram.rows(); ++i) {
    float least = std::numeric_limits<float>::infinity();
    for (int j = 0; j < gram.cols(); ++j) {
      const float distance = gram(i, i) + gram(j, j) - 2 * gram(i, j);
      if (distance < least && j != i &&
          DegreesBetween(knots[i].angle_degrees, knots[j].angle_degrees) >= apart_degrees) {
        least = distance;
      }
    }
    if (std::isfinite(least)) nearest.push_back(std::max(least, 0.F));
  }
  if (nearest.empty()) return std::nullopt;
  std::ranges::sort(nearest);
  return nearest[nearest.size() / 2];
}

// The elevation of the most similar view that has one.
std::optional<float> ElevationOfBest(const std::vector<Viewpoint>& viewpoints, const Vector& dots) {
  int best = -1;
  for (int view = 0; view < dots.size(); ++view) {
    if (viewpoints[view].elevation_degrees && (best < 0 || dots[view] > dots[best])) best = view;
  }
  return best < 0 ? std::nullopt : viewpoints[best].elevation_degrees;
}

}  // namespace

// The spline on a grid of viewpoints. Its points are sums of views, so they are never formed: a
// query's distance to them follows from its dot products with the views.
class PoseManifold::Surface {
 public:
  struct Point {
    float similarity;
    float elevation_degrees;
    ManifoldAngle angle;
  };

  Surface(std::vector<Knot> knots, const Matrix& features)
      : knots_(std::move(knots)),
        grid_{kAngleCount, RingElevations(knots_)},
        weights_(SplineWeights(knots_, grid_)) {
    Matrix centred = KnotMeans(knots_, features);
    const Vector mean = MeanRow(centred);
    centred.rowwise() -= mean;
    const Matrix gram = MultiplyTransposed(centred, centred);
    const Matrix weights = weights_.ToMatrix();
    squared_norms_ = Multiply(weights, gram).cwiseProduct(weights).rowwise().sum().transpose() +
                     2 * weights_.Dots(mean * centred.transpose());
    squared_norms_.array() += mean.squaredNorm();
    prior_ = {.taught = TaughtAngles(knots_, grid_),
              .untaught_residual =
                  kUntaughtShare *
                  UsualNearest(knots_, gram, kOtherSideDegrees).value_or(kUsualOtherSide),
              .twin_tolerance = kTwinShare * UsualNearest(knots_, gram, 0).value_or(0)};
  }

  Point Closest(const Vector& view_dots) const {
    const Vector knot_dots = KnotMeans(knots_, view_dots.transpose()).transpose();
    const float mean = knot_dots.mean();
    const Vector dots = weights_.Dots(knot_dots.array() - mean).array() + mean;
    const Vector residuals = (1 - 2 * dots.array() + squared_norms_.array()).max(0);
    const Eigen::Map<const Matrix> rings(residuals.data(), grid_.size() / kAngleCount, kAngleCount);

    ManifoldAngle angle = EstimateAngle(rings.colwise().minCoeff(), prior_);
    // One knot makes a manifold that is the same everywhere.
    if (knots_.size() == 1) angle.degrees = knots_.front().angle_degrees;
    const int step = std::lround(angle.degrees * kAngleCount / 360) % kAngleCount;
    int ring = 0;
    rings.col(step).minCoeff(&ring);
    const int point = ring * kAngleCount + step;
    return {dots[point] / std::sqrt(std::max(squared_norms_[point], 1e-12F)),
            grid_.ElevationDegrees(point), std::move(angle)};
  }

  // Whether a point this similar to the query may be no more than a chance resemblance.
  bool MayBeChance(float similarity) const { return 2 - 2 * similarity > prior_.untaught_residual; }

 private:
  std::vector<Knot> knots_;
  ViewGrid grid_;
  QuantisedMatrix weights_;
  Vector squared_norms_;
  AnglePrior prior_;
};

PoseManifold::PoseManifold(QuantisedMatrix features, std::vector<Viewpoint> viewpoints)
    : features_(std::move(features)), viewpoints_(std::move(viewpoints)) {
  const Matrix rows = features_.ToMatrix();
  std::vector<Knot> knots = GroupIntoKnots(rows, viewpoints_);
  if (!knots.empty()) surface_ = std::make_shared<const Surface>(std::move(knots), rows);
}

ManifoldMatch PoseManifold::Match(const Vector& query) const {
  const Vector dots = features_.Dots(query);
  ManifoldMatch match{.elevation_degrees = ElevationOfBest(viewpoints_, dots)};
  match.similarity = dots.maxCoeff(&match.view);
  if (!surface_) return match;

  Surface::Point point = surface_->Closest(dots);
  if (point.similarity > match.similarity) {
    match.similarity = point.similarity;
    match.elevation_degrees = NearestElevation(viewpoints_, point.elevation_degrees);
  } else if (!viewpoints_[match.view].angle_degrees && surface_->MayBeChance(point.similarity)) {
    // The query shows a side that was taught only without angles.
    point.angle.trusted = false;
  }
  match.angle = std::move(point.angle);
  return match;
}

ManifoldMatch PoseManifold::MatchBest(std::span<const Vector> readings) const {
  constexpr float kClearlyCloser = 0.7F;
  ManifoldMatch best = Match(readings.front());
  float needed = 1 - kClearlyCloser * (1 - best.similarity);
  for (const Vector& reading : readings.subspan(1)) {
    ManifoldMatch match = Match(reading);
    if (match.similarity <= needed) continue;
    needed = match.similarity;
    best = std::move(match);
  }
  return best;
}

}  // namespace whatsit
