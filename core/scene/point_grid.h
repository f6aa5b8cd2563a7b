#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "core/image/frame.h"

namespace whatsit {

// A window of a depth picture, reduced to square cells that each hold one point. Cells are
// numbered row by row. A border of holes surrounds them, so that a cell with a point has
// neighbours up to kBorder steps away in every direction.
class PointGrid {
 public:
  static constexpr int kBorder = 3;

  // The frame must have depth. Without a camera, a usual one is assumed.
  PointGrid(const Frame& frame, const cv::Rect& window, int cell_pixels);

  // With the border.
  cv::Size size() const { return size_; }
  // The places inside the border.
  cv::Rect Interior() const {
    return {kBorder, kBorder, size_.width - 2 * kBorder, size_.height - 2 * kBorder};
  }
  int cell_count() const { return size_.area(); }
  int cell_pixels() const { return cell_pixels_; }
  const Camera& camera() const { return camera_; }

  // In the optical frame; zero for a hole.
  const cv::Point3f& operator[](int cell) const { return points_[cell]; }
  bool IsHole(int cell) const { return points_[cell].z == 0; }

  // Of the cells that are no holes.
  int PointCount() const;

  cv::Point PlaceOf(int cell) const { return {cell % size_.width, cell / size_.width}; }
  // The pixel at the top left of a cell. For the border it lies outside the window.
  cv::Point CornerOf(const cv::Point& place) const { return origin_ + place * cell_pixels_; }
  // What to add to a cell's number for its four neighbours.
  std::array<int, 4> Steps() const { return {-1, 1, -size_.width, size_.width}; }

  // How many steps to the right or down cover a distance from a cell with a point, as far as the
  // grid goes.
  int StepsWithin(float metres, int cell, int step) const {
    const int to_edge =
        (step == 1 ? size_.width - PlaceOf(cell).x : size_.height - PlaceOf(cell).y) - 1;
    return cvCeil(std::min<float>(to_edge, metres / CellMetres(points_[cell].z)));
  }

  // The width of a cell at a depth.
  float CellMetres(float depth_metres) const { return depth_metres * cell_slope_; }
  // How far this frame's noise takes hardly any point from its surface.
  float NoiseMetres(float depth_metres) const { return noise_ * depth_metres * depth_metres; }

  // Whether neighbouring cells, the first with a point, lie on one surface: no step parts them.
  bool AreJoined(int cell, int neighbour) const {
    const float depth = points_[cell].z;
    return std::abs(points_[neighbour].z - depth) < 3 * CellMetres(depth) + NoiseMetres(depth);
  }

  // Of unit length and towards the camera. Zero if the cell is a hole or beside a step.
  cv::Point3f NormalAt(int cell) const;

  // Gives a hole inside the border a point.
  void Fill(int cell, float depth_metres);

 private:
  float EstimateNoise() const;

  Camera camera_;
  int cell_pixels_;
  float cell_slope_;
  cv::Point origin_;
  cv::Size size_;
  // The slopes of the rays through each column and each row.
  std::vector<float> across_;
  std::vector<float> down_;
  std::vector<cv::Point3f> points_;
  float noise_ = 0;
};

// The colour in the middle of a cell.
inline cv::Point3f ColourOf(int cell, const PointGrid& grid, const cv::Mat3b& rgb) {
  const int half = grid.cell_pixels() / 2;
  return cv::Vec3f(rgb(grid.CornerOf(grid.PlaceOf(cell)) + cv::Point(half, half)));
}

// Of a sample of the cells, which are at least one.
cv::Point3f MeanColour(std::span<const int> cells, const PointGrid& grid, const cv::Mat3b& rgb);

// The side of the cells that divide a window into about `cell_count`.
int CellPixelsFor(const cv::Size& window, int cell_count);

}  // namespace whatsit
