#include "core/scene/upright_box.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/base/angles.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// A side is hidden for sure once the view leans this far, as a sine, towards the opposite one.
constexpr float kHidingLean = 0.35F;
// An object whose lowest visible point is farther above the support stands on something else,
// unless the rest is hidden under it.
constexpr float kMaxGapMetres = 0.025F;

// What SurfacePoints leaves out, what falls between its samples, and what Reach spares.
constexpr float kRimPixels = 2.5F;

cv::Point3f Column(const cv::Matx33f& axes, int axis) {
  return {axes(0, axis), axes(1, axis), axes(2, axis)};
}

// The least and the greatest reach along `direction`, but for a few points that noise carried off.
std::pair<float, float> Reach(std::span<const cv::Point3f> points, const cv::Point3f& direction) {
  std::vector<float> along(points.size());
  std::ranges::transform(points, along.begin(), [&](const auto& p) { return p.dot(direction); });
  const auto spare = static_cast<ptrdiff_t>(along.size() / 250);
  std::ranges::partial_sort(along, along.begin() + spare + 1);
  const float low = along[spare];
  std::ranges::partial_sort(along, along.begin() + spare + 1, std::greater());
  return {low, along[spare]};
}

// The shadow that points throw straight down.
class Footprint {
 public:
  Footprint(std::span<const cv::Point3f> points, const Gaze& gaze) {
    const cv::Matx33f level = gaze.CameraFromObject(0);
    std::vector<cv::Point2f> places(points.size());
    std::ranges::transform(points, places.begin(), [&](const cv::Point3f& point) {
      return cv::Point2f(point.dot(Column(level, 0)), point.dot(Column(level, 1)));
    });
    cv::convexHull(places, hull_);
  }

  // Along the x and the y of an object that is seen from this angle.
  cv::Vec2f Sides(float angle_degrees) const {
    return {Width(angle_degrees), Width(angle_degrees - 90)};
  }

 private:
  float Width(float degrees) const {
    const cv::Point2f along(std::cos(Radians(degrees)), -std::sin(Radians(degrees)));
    const auto [low, high] =
        std::ranges::minmax(hull_, {}, [&](const cv::Point2f& p) { return p.dot(along); });
    return (high - low).dot(along);
  }

  std::vector<cv::Point2f> hull_;
};

// The angle near that which the colours give at which the footprint fits into the taught box. For a
// box or a long object that is much sharper; a round one fits at any angle, and keeps its own.
float SharpenAngle(float angle_degrees, const Footprint& footprint, const cv::Point3f& taught) {
  constexpr float kAngleDeviationDegrees = 6;
  constexpr float kSideDeviationMetres = 0.004F;
  constexpr int kMaxTurnDegrees = 15;
  float best = angle_degrees;
  float least = 1e9F;
  for (int half_degrees = -2 * kMaxTurnDegrees; half_degrees <= 2 * kMaxTurnDegrees;
       ++half_degrees) {
    const float turn = half_degrees / 2.F;
    const cv::Vec2f sides = footprint.Sides(angle_degrees + turn);
    const cv::Vec3f misfit(std::max(sides[0] - taught.x, 0.F) / kSideDeviationMetres,
                           std::max(sides[1] - taught.y, 0.F) / kSideDeviationMetres,
                           turn / kAngleDeviationDegrees);
    if (misfit.dot(misfit) >= least) continue;
    least = misfit.dot(misfit);
    best = angle_degrees + turn;
  }
  // A footprint that fits at no angle has something else in it.
  return least < 16 ? WrapDegrees(best) : angle_degrees;
}

// A footprint that is symmetric about its middle has that halfway between its left and right ends.
cv::Point3f MiddleOfSilhouette(std::span<const cv::Point3f> points, const Gaze& gaze) {
  const auto [left, right] = Reach(points, gaze.right);
  cv::Point3f middle;
  for (const float end : {left, right}) {
    cv::Point3f sum;
    int count = 0;
    for (const cv::Point3f& point : points) {
      if (std::abs(point.dot(gaze.right) - end) > 0.03F * (right - left)) continue;
      sum += point;
      ++count;
    }
    middle += sum / (2.F * count);
  }
  return middle;
}

// The sides that mirroring the visible surface about its middle gives. Seen from above, little is
// hidden, and a mirror would do more harm than good.
cv::Vec3f MirroredSides(const Bounds& seen, const cv::Vec3f& middle, const cv::Vec3f& away,
                        float elevation_degrees) {
  const float trust = std::cos(Radians(elevation_degrees));
  cv::Vec3f sides = seen.Sides();
  for (int axis = 0; axis < 2; ++axis) {
    const float front = away[axis] > 0 ? seen.low[axis] : seen.high[axis];
    const float hidden = std::max(2 * std::abs(middle[axis] - front) - sides[axis], 0.F);
    sides[axis] += hidden * trust * std::abs(away[axis]);
  }
  return sides;
}

// Lays the taught sides, whose directions are not known, along the axes where they fit best: a
// side may be longer than what is seen of it, as far as it runs away from the camera.
cv::Vec3f BestLaid(const cv::Vec3f& taught, const cv::Vec3f& seen, const cv::Vec3f& away) {
  const auto misfit = [&](const cv::Vec3f& sides) {
    float sum = 0;
    for (int axis = 0; axis < 2; ++axis) {
      const float unseen = sides[axis] - seen[axis];
      sum += unseen < 0 ? -unseen : unseen * (1 - 0.8F * std::abs(away[axis]));
    }
    return sum;
  };
  return std::min(taught, cv::Vec3f(taught[1], taught[0], taught[2]),
                  [&](const auto& a, const auto& b) { return misfit(a) < misfit(b); });
}

bool HasToppled(const Bounds& seen, const BoxHints& hints) {
  if (!hints.up_known || !hints.taught_extent_metres) return false;
  const float height = hints.taught_extent_metres->z;
  const float slack = 0.015F + 0.2F * height;
  const bool too_low = hints.support_height_metres && hints.cut_off == cv::Point3f() &&
                       seen.high[2] - *hints.support_height_metres < height - slack;
  return too_low || seen.Sides()[2] > height + slack;
}

// Extends the bounds down to the support if the object stands on it, and returns whether it does.
bool SetDown(Bounds& seen, const BoxHints& hints, std::optional<float> height_metres) {
  if (!hints.support_height_metres) return false;
  const float support = *hints.support_height_metres;
  const cv::Vec3f sides = seen.Sides();
  const bool stands =
      height_metres ? seen.high[2] - support < 1.2F * *height_metres + kMaxGapMetres
                    : seen.low[2] - support < kMaxGapMetres + 0.5F * std::min(sides[0], sides[1]);
  if (stands) seen.low[2] = std::min(support, seen.high[2]);
  return stands;
}

}  // namespace

Bounds Bounds::Of(std::span<const cv::Point3f> points, const cv::Matx33f& axes,
                  const Camera& camera) {
  const cv::Point3f& middle = points[points.size() / 2];
  const auto pixel_metres = static_cast<float>(middle.z / camera.fx);
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = Reach(points, Column(axes, axis));
    // The rim is missing across the view, and not from a side that faces the camera.
    const float away = Column(axes, axis).dot(Normalised(middle));
    const float rim_metres = kRimPixels * pixel_metres * std::sqrt(std::max(1 - away * away, 0.F));
    bounds.low[axis] = low - rim_metres * std::clamp(1 - away / kHidingLean, 0.F, 1.F);
    bounds.high[axis] = high + rim_metres * std::clamp(1 + away / kHidingLean, 0.F, 1.F);
  }
  return bounds;
}

cv::Matx33f FootprintAxes(std::span<const cv::Point3f> points, const Gaze& gaze) {
  // The least perimeter, not area: two sides of a box make a triangle, around which a rectangle
  // along its long edge has the same area as the true one.
  constexpr int kStepDegrees = 3;
  const Footprint footprint(points, gaze);
  int best = 0;
  float least = 1e9F;
  for (int degrees = 0; degrees < 90; degrees += kStepDegrees) {
    const auto [x, y] = footprint.Sides(degrees).val;
    if (x + y >= least) continue;
    least = x + y;
    best = x >= y ? degrees : degrees + 90;
  }
  return gaze.CameraFromObject(best);
}

UprightBox FitUprightBox(std::span<const cv::Point3f> points, const Gaze& gaze,
                         const Camera& camera, const BoxHints& hints) {
  float angle_degrees = hints.angle_degrees.value_or(0);
  if (hints.angle_degrees && hints.taught_extent_metres && hints.up_known) {
    angle_degrees =
        SharpenAngle(angle_degrees, Footprint(points, gaze), *hints.taught_extent_metres);
  }
  cv::Matx33f axes = gaze.CameraFromObject(angle_degrees);
  Bounds seen = Bounds::Of(points, axes, camera);
  const bool toppled = HasToppled(seen, hints);
  const bool oriented = hints.angle_degrees && !toppled;
  if (!oriented) {
    axes = FootprintAxes(points, gaze);
    seen = Bounds::Of(points, axes, camera);
  }
  const bool taught = hints.taught_extent_metres && !toppled;
  const bool stands =
      SetDown(seen, hints, taught ? std::optional(hints.taught_extent_metres->z) : std::nullopt);

  const cv::Vec3f away = axes.t() * gaze.CameraFromObject(0) * cv::Vec3f(-1, 0, 0);
  cv::Vec3f sides;
  if (taught) {
    sides = oriented ? cv::Vec3f(*hints.taught_extent_metres)
                     : BestLaid(*hints.taught_extent_metres, seen.Sides(), away);
    // Views from a few sides may have shown less than this one does.
    for (int axis = 0; axis < 3; ++axis)
      sides[axis] = std::max(sides[axis], 0.9F * seen.Sides()[axis]);
    // No view from above shows a round underside, but the support tells where it ends.
    if (stands) sides[2] = std::max(sides[2], seen.Sides()[2]);
  } else {
    sides = MirroredSides(seen, axes.t() * MiddleOfSilhouette(points, gaze), away,
                          gaze.ElevationDegrees());
  }

  // What is not seen lies away from the camera, or beyond the picture's edge.
  cv::Vec3f hidden = axes.t() * (gaze.forward + 2 * hints.cut_off);
  if (stands) hidden[2] = 1;
  cv::Vec3f centre = (seen.low + seen.high) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    centre[axis] +=
        std::clamp(hidden[axis] / kHidingLean, -1.F, 1.F) * (sides[axis] - seen.Sides()[axis]) / 2;
  }
  if (!oriented && sides[0] < sides[1]) std::swap(sides[0], sides[1]);
  return {axes * centre, sides, toppled, oriented ? std::optional(angle_degrees) : std::nullopt};
}

}  // namespace whatsit
