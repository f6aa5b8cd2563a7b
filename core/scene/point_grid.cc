#include "core/scene/point_grid.h"

#include <algorithm>
#include <cmath>

#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// Per square metre of depth. A Kinect's is about the least: its steps hide from the estimate.
constexpr float kMinNoise = 0.003F;
constexpr float kMaxNoise = 0.03F;

// The mean of a cell's samples or, if a step parts them, the nearest. Zero if most are holes.
float Combine(const std::array<float, 4>& depths, float max_spread) {
  float sum = 0;
  float count = 0;
  float nearest = 1e9F;
  float farthest = 0;
  for (const float depth : depths) {
    sum += depth;
    count += depth > 0 ? 1 : 0;
    nearest = std::min(nearest, depth > 0 ? depth : 1e9F);
    farthest = std::max(farthest, depth);
  }
  if (count < 2 || !IsMeasured(nearest)) return 0;
  return farthest < nearest * (1 + max_spread) ? sum / count : nearest;
}

}  // namespace

PointGrid::PointGrid(const Frame& frame, const cv::Rect& window, int cell_pixels)
    : camera_(CameraOrUsual(frame)),
      cell_pixels_(cell_pixels),
      cell_slope_(static_cast<float>(cell_pixels / std::min(camera_.fx, camera_.fy))),
      origin_(window.tl() - cv::Point(kBorder, kBorder) * cell_pixels),
      size_(window.width / cell_pixels + 2 * kBorder, window.height / cell_pixels + 2 * kBorder),
      points_(size_.area()) {
  const auto ray = [&](int x, int y) {
    return RayThrough(camera_, CentreOf({CornerOf({x, y}), cv::Size(cell_pixels, cell_pixels)}));
  };
  for (int x = 0; x < size_.width; ++x) across_.push_back(ray(x, 0).x);
  for (int y = 0; y < size_.height; ++y) down_.push_back(ray(0, y).y);

  const int first = cell_pixels / 4;
  const int second = cell_pixels - 1 - first;
  const float max_spread = 0.01F + 2 * cell_slope_;
  for (int y = kBorder; y < size_.height - kBorder; ++y) {
    const float* upper = frame.depth_metres[CornerOf({0, y}).y + first];
    const float* lower = frame.depth_metres[CornerOf({0, y}).y + second];
    for (int x = kBorder; x < size_.width - kBorder; ++x) {
      const int left = CornerOf({x, y}).x + first;
      const int right = CornerOf({x, y}).x + second;
      const float z = Combine({upper[left], upper[right], lower[left], lower[right]}, max_spread);
      points_[y * size_.width + x] = {across_[x] * z, down_[y] * z, z};
    }
  }
  noise_ = EstimateNoise();
}

// Inverse depth is linear across a plane, and the noise of triangulation is even in it.
float PointGrid::EstimateNoise() const {
  std::vector<float> bends;
  const int stride = 1 + 2 * (cell_count() / 1000);
  for (int cell = 0; cell < cell_count(); cell += stride) {
    if (IsHole(cell) || IsHole(cell - 1) || IsHole(cell + 1)) continue;
    bends.push_back(
        std::abs(1 / points_[cell - 1].z + 1 / points_[cell + 1].z - 2 / points_[cell].z));
  }
  if (bends.empty()) return kMinNoise;
  // A low quantile, because clutter bends too. This one is 0.94 deviations of a point.
  const auto low = bends.begin() + bends.size() * 3 / 10;
  std::ranges::nth_element(bends, low);
  return std::clamp(3.2F * *low, kMinNoise, kMaxNoise);
}

int PointGrid::PointCount() const {
  return static_cast<int>(
      std::ranges::count_if(points_, [](const cv::Point3f& p) { return p.z > 0; }));
}

cv::Point3f PointGrid::NormalAt(int cell) const {
  if (IsHole(cell)) return {};
  const int row = size_.width;
  for (const int step : {1, row}) {
    const float before = points_[cell - step].z;
    const float after = points_[cell + step].z;
    if (before == 0 || after == 0) return {};
    if (AreJoined(cell, cell - step) && AreJoined(cell, cell + step)) continue;
    // A board seen at a grazing angle is all steps, but even ones.
    const float sag = points_[cell].z - 2 * before * after / (before + after);
    if (std::abs(sag) > 0.1F * std::abs(after - before)) return {};
  }
  return Normalised(
      (points_[cell + row] - points_[cell - row]).cross(points_[cell + 1] - points_[cell - 1]));
}

void PointGrid::Fill(int cell, float depth_metres) {
  const cv::Point place = PlaceOf(cell);
  points_[cell] = cv::Point3f(across_[place.x], down_[place.y], 1) * depth_metres;
}

cv::Point3f MeanColour(std::span<const int> cells, const PointGrid& grid, const cv::Mat3b& rgb) {
  cv::Point3f sum;
  int count = 0;
  for (size_t i = 0; i < cells.size(); i += 1 + cells.size() / 200, ++count)
    sum += ColourOf(cells[i], grid, rgb);
  return sum / count;
}

int CellPixelsFor(const cv::Size& window, int cell_count) {
  return std::max(1, cvRound(std::sqrt(static_cast<double>(window.area()) / cell_count)));
}

}  // namespace whatsit
