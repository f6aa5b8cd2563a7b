#include "core/model/reliefs.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/math/stack_rows.h"

namespace whatsit {
namespace {

constexpr int kViewsCompared = 4;
// The logarithm of how much longer an object may look from a side between the taught ones.
constexpr float kLongerByTurning = 0.3F;

using LogSpread = Eigen::Array2f;

std::optional<LogSpread> LogOf(const Relief& relief) {
  if (relief.spread_metres.minCoeff() <= 0) return std::nullopt;
  return relief.spread_metres.transpose().array().log();
}

// From the nearest point on a line between two of the taught sizes, or from an only one.
LogSpread LeastDifference(const LogSpread& seen, std::span<const LogSpread> taught) {
  LogSpread least = seen - taught.front();
  for (const LogSpread& from : taught) {
    for (const LogSpread& to : taught) {
      const LogSpread line = to - from;
      const float along = ((seen - from) * line).sum() / (line.square().sum() + 1e-12F);
      const LogSpread difference = seen - from - std::clamp(along, 0.F, 1.F) * line;
      if (difference.square().sum() < least.square().sum()) least = difference;
    }
  }
  return least;
}

}  // namespace

Reliefs Reliefs::Of(std::span<const std::optional<Relief>> views) {
  if (std::ranges::none_of(views, &std::optional<Relief>::has_value)) return {};
  const Relief none{Vector::Zero(kReliefShapeSize), {0, 0}};
  return {QuantisedMatrix(
              StackRows(views, [&](const auto& view) { return view.value_or(none).shape; })),
          StackRows(views,
                    [&](const auto& view) -> Vector { return view.value_or(none).spread_metres; })};
}

std::optional<Relief> Reliefs::ReliefOf(int view) const {
  if (empty() || shapes.scales()[view] == 0) return std::nullopt;
  return Relief{shapes.Row(view), spreads_metres.row(view)};
}

std::optional<ReliefError> Reliefs::Compare(const Relief& seen, Vector view_cosines) const {
  std::vector<LogSpread> sizes;
  std::optional<float> shape;
  for (int tried = 0, view = 0; tried < kViewsCompared && view_cosines.maxCoeff(&view) > 0;
       ++tried) {
    view_cosines[view] = 0;
    const std::optional<Relief> taught = ReliefOf(view);
    if (!taught) continue;
    const std::optional<float> distance = ShapeDistance(seen.shape, taught->shape);
    if (distance) shape = std::min(*distance, shape.value_or(*distance));
    if (const std::optional<LogSpread> size = LogOf(*taught)) sizes.push_back(*size);
  }
  const std::optional<LogSpread> size = sizes.empty() ? std::nullopt : LogOf(seen);
  if (!shape && !size) return std::nullopt;
  const LogSpread difference = size ? LeastDifference(*size, sizes) : LogSpread::Zero();
  return ReliefError{.shape = shape.value_or(0),
                     .size = std::sqrt(difference.square().mean()),
                     .scale = std::max({0.F, difference.minCoeff(), -difference.maxCoeff(),
                                        difference.maxCoeff() - kLongerByTurning})};
}

}  // namespace whatsit
