#include "core/features/height_map.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/image/usual_camera.h"

namespace whatsit {
namespace {

constexpr int kSide = HeightMap::kSide;
constexpr int kBorderedSide = kSide + 2;
// Each cell is sampled 2 x 2 times.
constexpr int kSamplesPerSide = 2 * kSide;
// Depth farther from the median than this is that of something else, seen past a loose mask.
constexpr float kMaxHeightCells = 1.5F * kSide;
constexpr float kMinMeasuredShare = 0.25F;
// At a metre, a sensor's noise is about a cell of a cup.
constexpr double kSmoothingCells = 1.5;

struct Sample {
  int column;
  int row;
  float depth_metres;  // Zero is a hole.
};

// The samples that fall on the object.
std::vector<Sample> SampleObject(const Cutout& cutout) {
  const cv::Rect& box = cutout.box;
  const float step = static_cast<float>(std::max(box.width, box.height)) / kSamplesPerSide;
  const auto pixel = [&](int index, int first, int length) {
    return first + cvFloor(length / 2.F + (index + 0.5F - kSide) * step);
  };
  std::vector<Sample> samples;
  samples.reserve(kSamplesPerSide * kSamplesPerSide);
  for (int down = 0; down < kSamplesPerSide; ++down) {
    for (int across = 0; across < kSamplesPerSide; ++across) {
      const cv::Point at(pixel(across, box.x, box.width), pixel(down, box.y, box.height));
      if (box.contains(at) && cutout.mask(at) != 0)
        samples.push_back({across / 2, down / 2, cutout.depth_metres(at)});
    }
  }
  return samples;
}

std::optional<float> MedianDepth(const std::vector<Sample>& samples) {
  // A few hundred tell it as well as all; an odd stride favours no column.
  constexpr int kStride = 7;
  std::vector<float> depths;
  for (size_t i = 0; i < samples.size(); i += kStride) {
    if (samples[i].depth_metres > 0) depths.push_back(samples[i].depth_metres);
  }
  if (depths.size() * kStride <= kMinMeasuredShare * samples.size()) return std::nullopt;
  const auto middle = depths.begin() + std::ssize(depths) / 2;
  std::ranges::nth_element(depths, middle);
  return *middle;
}

enum Sum { kHeight, kMeasured, kCovered };

}  // namespace

std::optional<HeightMap> HeightMap::Of(const Cutout& cutout) {
  if (cutout.depth_metres.empty() || cutout.mask.empty()) return std::nullopt;
  const std::vector<Sample> samples = SampleObject(cutout);
  const std::optional<float> median = MedianDepth(samples);
  if (!median) return std::nullopt;
  const double focal_length =
      cutout.camera ? std::sqrt(cutout.camera->fx * cutout.camera->fy) : kUsualFocalLength;
  HeightMap map{.heights = Matrix(kBorderedSide, kBorderedSide),
                .coverage = Matrix(kSide, kSide),
                .support = Matrix(kSide, kSide),
                .distance_cells = static_cast<float>(
                    focal_length * kSide / std::max(cutout.box.width, cutout.box.height))};
  map.cell_metres = *median / map.distance_cells;
  if (!std::isnormal(map.cell_metres)) return std::nullopt;

  cv::Mat3f sums = cv::Mat3f::zeros(kBorderedSide, kBorderedSide);
  for (const auto& [column, row, depth_metres] : samples) {
    const float height = (*median - depth_metres) / map.cell_metres;
    const bool measured = depth_metres > 0 && std::abs(height) < kMaxHeightCells;
    sums(row + 1, column + 1) += measured ? cv::Vec3f(height, 1, 1) / 4 : cv::Vec3f(0, 0, 1) / 4;
  }
  // Normalised convolution: a mean of what was measured nearby.
  cv::Mat3f near;
  cv::GaussianBlur(sums, near, {9, 9}, kSmoothingCells, kSmoothingCells, cv::BORDER_CONSTANT);
  for (int cell = 0; cell < map.heights.size(); ++cell)
    map.heights.data()[cell] = near(cell)[kHeight] / (near(cell)[kMeasured] + 1e-6F);
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const cv::Vec3f& own = sums(row + 1, column + 1);
      // A mean over one side only flattens the slope.
      const float surrounded = near(row + 1, column + 1)[kMeasured];
      map.coverage(row, column) = own[kCovered];
      map.support(row, column) = own[kMeasured] * surrounded * surrounded * surrounded;
    }
  }
  return map;
}

}  // namespace whatsit
