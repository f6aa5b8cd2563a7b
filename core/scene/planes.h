#pragma once

#include <vector>

#include "core/scene/point_grid.h"

namespace whatsit {

// Cells of a grid that lie in one plane.
struct FlatCells {
  cv::Point3f centroid;
  // Of unit length, towards the camera.
  cv::Point3f normal;
  std::vector<int> cells;
};

// The planes of a grid, about the largest first, by RANSAC and least squares. No cell is in two.
// A point may lie `slack_metres` off its plane beyond the grid's noise. Always the same result.
std::vector<FlatCells> FindPlanes(const PointGrid& grid, float slack_metres);

}  // namespace whatsit
