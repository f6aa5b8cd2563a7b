#include "core/scene/footing.h"

#include <algorithm>
#include <cmath>

#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// The cells this near to a part's lowest point are its foot.
constexpr float kFootMetres = 0.015F;
constexpr float kMaxLegMetres = 0.06F;
// Boards of a shelf are closer together than this, and a table is higher.
constexpr float kMinTableMetres = 0.5F;
// The cosine of 25 degrees.
constexpr float kMinLevel = 0.9F;

bool IsFloor(const Panel& support, const Room& room) {
  bool below_table = false;
  for (const Panel& panel : room.panels()) {
    const float height = support.HeightOf(panel.centre);
    if (panel.normal.dot(support.normal) < kMinLevel || std::abs(height) < 0.05F) continue;
    if (height < kMinTableMetres) return false;
    below_table = true;
  }
  return below_table;
}

bool IsBelowLevelPanel(const cv::Point3f& point, const Room& room, const cv::Point3f& up) {
  return std::ranges::any_of(room.panels(), [&](const Panel& panel) {
    return panel.normal.dot(up) > kMinLevel && panel.HeightOf(point) < 0;
  });
}

// How much of an object may lie unseen under its silhouette: the more, the steeper the camera
// looks down on it.
float UnseenFootMetres(const PartShape& part, const cv::Point3f& up) {
  const float steepness = std::max(0.F, -Normalised(part.centroid).dot(up));
  return 1.5F * part.WidthMetres() * steepness * steepness * steepness;
}

}  // namespace

Footing FootingOf(const PartShape& part, const CellLabels& labels, const PointGrid& grid,
                  const Room& room, const cv::Point3f& up) {
  const cv::Point3f lowest =
      grid[std::ranges::min(part.cells, {}, [&](int cell) { return grid[cell].dot(up); })];
  const int own = labels.of_cell[part.cells.front()];
  int on_part = 0;
  int hidden = 0;
  for (const int cell : part.cells) {
    if ((grid[cell] - lowest).dot(up) > kFootMetres) continue;
    for (const int step : grid.Steps()) {
      const int beyond = cell + 2 * step;
      if (labels.of_cell[beyond] == own || grid.IsHole(beyond)) continue;
      const cv::Point3f offset = grid[beyond] - grid[cell];
      if (Length(offset) < 8 * grid.CellMetres(lowest.z) &&
          grid.NormalAt(beyond).dot(up) > kMinLevel) {
        ++on_part;
      } else if (offset.z < -3 * grid.CellMetres(lowest.z)) {
        ++hidden;
      }
    }
  }

  const Panel* support = room.SupportOf(part.centroid, up);
  if (support ? IsFloor(*support, room) : IsBelowLevelPanel(part.centroid, room, up))
    return Footing::kBelow;
  const float gap = support ? support->HeightOf(lowest) - 2 * room.ToleranceMetres(lowest.z) : 1e9F;
  if (gap < 0.01F + UnseenFootMetres(part, up)) return Footing::kPanel;
  const float enough = 0.3F * part.WidthMetres() / grid.CellMetres(lowest.z);
  if (on_part > enough) return Footing::kPart;
  if (hidden > enough) return Footing::kHidden;
  return gap < kMaxLegMetres ? Footing::kLegs : Footing::kNone;
}

}  // namespace whatsit
