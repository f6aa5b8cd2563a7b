#include "core/scene/convex_parts.h"

#include <algorithm>
#include <cmath>

#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// Labels of cells that are in no part yet.
constexpr int kFree = -3;
constexpr int kCrease = -4;

// In the room's tolerances.
constexpr float kMinClearance = 1.25F;
constexpr float kMaxBridgeMetres = 0.05F;
// The cosine of the least bend that is a crease: 32 degrees.
constexpr float kCreaseCosine = 0.85F;
constexpr float kMinColourStep = 50;
constexpr size_t kMinCoreCells = 6;

// Interpolates across the run of holes that follows `cell`, if a like depth lies beyond it.
void Bridge(PointGrid& grid, int cell, int step, std::vector<int>& labels) {
  const float depth = grid[cell].z;
  const float cell_metres = grid.CellMetres(depth);
  const int longest = grid.StepsWithin(kMaxBridgeMetres, cell, step);
  int length = 1;
  while (length < longest && labels[cell + length * step] == CellLabels::kHole) ++length;
  const int end = cell + length * step;
  const float rise = grid[end].z - depth;
  if (labels[end] != kFree || std::abs(rise) > (length + 2) * cell_metres) return;
  for (int i = 1; i < length; ++i) {
    grid.Fill(cell + i * step, depth + rise * i / length);
    labels[cell + i * step] = kFree;
  }
}

// Whether the surface folds towards the camera at `cell`, along `step` and back.
bool IsCrease(const PointGrid& grid, int cell, int step) {
  // An arm may come towards the camera in steps, as a board does that is seen at a grazing angle.
  const auto leads_on = [&](int from, int to) {
    return !grid.IsHole(to) && (grid[to].z < grid[from].z || grid.AreJoined(from, to));
  };
  const auto arm = [&](int way) {
    return leads_on(cell, cell + way) && leads_on(cell + way, cell + 2 * way) ? cell + 2 * way
                                                                              : cell;
  };
  const int before = arm(-step);
  const int after = arm(step);
  if (before == cell || after == cell) return false;
  const cv::Point3f& point = grid[cell];
  // On a plane, the middle's depth is the harmonic mean of the ends'.
  const float sag = point.z - 2 * grid[before].z * grid[after].z / (grid[before].z + grid[after].z);
  if (sag < grid.NoiseMetres(point.z)) return false;
  const cv::Point3f in = point - grid[before];
  const cv::Point3f out = grid[after] - point;
  return in.dot(out) < kCreaseCosine * Length(in) * Length(out);
}

// Spreads the labels of `front`, breadth first, over joined cells labelled `open`, and appends
// them.
void Spread(const PointGrid& grid, int open, std::vector<int>& front, std::vector<int>& labels) {
  for (size_t next = 0; next < front.size(); ++next) {
    const int cell = front[next];
    for (const int step : grid.Steps()) {
      if (labels[cell + step] != open || !grid.AreJoined(cell, cell + step)) continue;
      labels[cell + step] = labels[cell];
      front.push_back(cell + step);
    }
  }
}

// Makes a part of each stretch of `cells` labelled `open`. Smaller ones become creases.
void Gather(const PointGrid& grid, const std::vector<int>& cells, int open, size_t min_cells,
            CellLabels& labels) {
  std::vector<int> part;
  for (const int cell : cells) {
    if (labels.of_cell[cell] != open) continue;
    labels.of_cell[cell] = labels.part_count;
    part.assign(1, cell);
    Spread(grid, open, part, labels.of_cell);
    if (part.size() >= min_cells) {
      ++labels.part_count;
    } else {
      for (const int member : part) labels.of_cell[member] = kCrease;
    }
  }
}

std::vector<int> CellsWhere(const std::vector<int>& labels, auto wanted) {
  std::vector<int> cells;
  for (int cell = 0; cell < std::ssize(labels); ++cell) {
    if (wanted(labels[cell])) cells.push_back(cell);
  }
  return cells;
}

// One cell of a crease that noise leaves open would join two objects. Widening all creases would
// shatter a noisy surface instead, so it takes a change of colour too.
void WidenColouredCreases(const PointGrid& grid, const cv::Mat3b& rgb, std::vector<int>& labels) {
  const auto changes = [&](int cell, int step) {
    return !grid.IsHole(cell - step) && !grid.IsHole(cell + step) &&
           Length(ColourOf(cell - step, grid, rgb) - ColourOf(cell + step, grid, rgb)) >
               kMinColourStep;
  };
  for (const int cell : CellsWhere(labels, [](int label) { return label == kCrease; })) {
    if (!changes(cell, 1) && !changes(cell, grid.size().width)) continue;
    for (const int step : grid.Steps()) {
      if (labels[cell + step] == kFree && grid.AreJoined(cell, cell + step))
        labels[cell + step] = kCrease;
    }
  }
}

}  // namespace

std::vector<std::vector<int>> CellLabels::CellsByPart() const {
  std::vector<std::vector<int>> cells(part_count);
  for (int cell = 0; cell < std::ssize(of_cell); ++cell) {
    if (of_cell[cell] >= 0) cells[of_cell[cell]].push_back(cell);
  }
  return cells;
}

void CellLabels::Renumber(const std::vector<int>& numbers) {
  for (int& label : of_cell) {
    if (label >= 0) label = numbers[label];
  }
  part_count = 0;
  for (const int number : numbers) part_count = std::max(part_count, number + 1);
}

CellLabels FindConvexParts(PointGrid& grid, const Room& room, const cv::Mat3b& rgb) {
  CellLabels labels{std::vector<int>(grid.cell_count(), CellLabels::kHole)};
  std::vector<int>& of_cell = labels.of_cell;
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    if (grid.IsHole(cell)) continue;
    const bool free = grid[cell].z < kMaxDepthMetres && room.Clearance(grid[cell]) > kMinClearance;
    of_cell[cell] = free ? kFree : CellLabels::kRoom;
  }
  const int row = grid.size().width;
  const auto is_free = [](int label) { return label == kFree; };
  for (const int cell : CellsWhere(of_cell, is_free)) {
    for (const int step : {1, row}) {
      if (of_cell[cell + step] == CellLabels::kHole) Bridge(grid, cell, step, of_cell);
    }
  }

  const std::vector<int> cells = CellsWhere(of_cell, is_free);
  for (const int cell : cells) {
    if (IsCrease(grid, cell, 1) || IsCrease(grid, cell, row)) of_cell[cell] = kCrease;
  }
  WidenColouredCreases(grid, rgb, of_cell);
  Gather(grid, cells, kFree, kMinCoreCells, labels);
  std::vector<int> cores = CellsWhere(of_cell, [](int label) { return label >= 0; });
  Spread(grid, kCrease, cores, of_cell);
  Gather(grid, cells, kCrease, 1, labels);
  return labels;
}

}  // namespace whatsit
