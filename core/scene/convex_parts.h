#pragma once

#include <vector>

#include "core/scene/point_grid.h"
#include "core/scene/room.h"

namespace whatsit {

// Beyond this, a depth camera no longer resolves objects.
inline constexpr float kMaxDepthMetres = 4;

// What each cell of a grid shows: a part, by its number from 0, or one of the things below.
struct CellLabels {
  static constexpr int kHole = -1;
  static constexpr int kRoom = -2;

  // The cells of each part.
  std::vector<std::vector<int>> CellsByPart() const;

  // Part i becomes `numbers[i]`, which may be one of the constants.
  void Renumber(const std::vector<int>& numbers);

  std::vector<int> of_cell;
  int part_count = 0;
};

// Cuts all that is not a panel of the room at steps and at concave creases. Where two objects meet
// there is such a crease, and within one there seldom is. First bridges, in `grid`, the small
// holes that would break a shiny or dark object up.
CellLabels FindConvexParts(PointGrid& grid, const Room& room, const cv::Mat3b& rgb);

}  // namespace whatsit
