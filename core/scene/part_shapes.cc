#include "core/scene/part_shapes.h"

#include <algorithm>
#include <cmath>

#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

constexpr float kCloseMetres = 0.04F;
// The mean sine by which normals lean towards the centroid.
constexpr float kMinHollowness = 0.08F;
// Parts border on each other across a shadow in the depth picture, or a stretch too low to see.
constexpr int kMaxGapCells = PointGrid::kBorder;
// The length of the mean of unit normals.
constexpr float kMinFlatness = 0.93F;

// Normals part from each other on a bulge, and converge in a hollow.
void MeasureSurface(const PointGrid& grid, const Room& room, const cv::Mat3b& rgb,
                    PartShape& part) {
  const size_t stride = 1 + part.cells.size() / 200;
  float lean = 0;
  float reach = 0;
  cv::Point3f normal_sum;
  int normals = 0;
  for (size_t i = 0; i < part.cells.size(); i += stride) {
    const int cell = part.cells[i];
    part.colour_spread +=
        Length(ColourOf(cell, grid, rgb) - part.mean_rgb) * stride / part.cells.size();
    part.clearance = std::max(part.clearance, room.Clearance(grid[cell]));
    const cv::Point3f normal = grid.NormalAt(cell);
    if (normal == cv::Point3f()) continue;
    const cv::Point3f offset = grid[cell] - part.centroid;
    lean += offset.dot(normal);
    reach += Length(offset);
    normal_sum += normal;
    ++normals;
  }
  part.hollow = lean < -kMinHollowness * reach;
  part.flat = Length(normal_sum) >= kMinFlatness * normals;
}

void MeasureBorders(int own, const CellLabels& labels, const PointGrid& grid, const cv::Mat3b& rgb,
                    PartShape& part) {
  for (const int cell : part.cells) {
    for (const int step : grid.Steps()) {
      int other = cell + step;
      if (labels.of_cell[other] == own) continue;
      ++part.perimeter;
      if (labels.of_cell[other] == CellLabels::kRoom && grid.AreJoined(cell, other)) {
        // The first cell of the room may still show the object's foot.
        const int clear = grid.IsHole(other + step) ? other : other + step;
        part.room_rgb += (ColourOf(clear, grid, rgb) - part.room_rgb) / ++part.touching_room;
      }
      const bool behind_room = labels.of_cell[other] == CellLabels::kRoom &&
                               !grid.AreJoined(cell, other) && grid[other].z < grid[cell].z;
      if (grid.IsHole(other) || behind_room) ++part.out_of_sight;
      for (int i = 1; i < kMaxGapCells && labels.of_cell[other] < 0; ++i) other += step;
      const int label = labels.of_cell[other];
      if (label < 0 || label == own) continue;
      Border& border = part.borders[label];
      if (other == cell + step && grid.AreJoined(cell, other)) {
        ++border.touching;
        continue;
      }
      if (Length(grid[other] - grid[cell]) < kCloseMetres) ++border.close;
      if (grid[other].z < grid[cell].z) ++border.hidden;
    }
  }
}

}  // namespace

std::vector<PartShape> MeasureParts(const CellLabels& labels, const PointGrid& grid,
                                    const Room& room, const cv::Mat3b& rgb) {
  std::vector<PartShape> parts;
  for (std::vector<int>& cells : labels.CellsByPart()) {
    PartShape& part = parts.emplace_back(PartShape{std::move(cells)});
    const float share = 1.F / part.cells.size();
    for (const int cell : part.cells) {
      part.centroid += grid[cell] * share;
    }
    part.mean_rgb = MeanColour(part.cells, grid, rgb);
    const float cell_metres = grid.CellMetres(part.centroid.z);
    part.area_square_metres = cell_metres * cell_metres * part.cells.size();
    float farthest = 0;
    for (const int cell : part.cells) {
      const cv::Point3f offset = grid[cell] - part.centroid;
      farthest = std::max(farthest, offset.dot(offset));
    }
    part.length_metres = 2 * std::sqrt(farthest) + cell_metres;
    const cv::Rect inner = grid.Interior();
    part.at_edge = std::ranges::any_of(part.cells, [&](int cell) {
      const cv::Point place = grid.PlaceOf(cell);
      return !inner.contains(place - cv::Point(1, 1)) || !inner.contains(place + cv::Point(1, 1));
    });
    MeasureSurface(grid, room, rgb, part);
    MeasureBorders(static_cast<int>(parts.size()) - 1, labels, grid, rgb, part);
  }
  return parts;
}

}  // namespace whatsit
