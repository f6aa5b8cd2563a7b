#include "core/features/pose_descriptor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "core/math/products.h"

namespace whatsit {
namespace {

// Few, wide cells: neighbouring views must overlap in them for a spline between views to be true.
constexpr int kCells = 5;
constexpr int kDirections = 12;
constexpr int kHues = 6;
constexpr int kChannels = kDirections + kHues + 1;  // The last is grey.
static_assert(kCells * kCells * kChannels == kPoseDescriptorSize);
// Votes are gathered in blocks of 2x2 pixels.
constexpr int kBlocks = kPoseCropSide / 2;

// The share of an edge that also counts in reverse, as an outline does on another background.
constexpr float kReverseShare = 0.15F;
// Grey keeps the faint, unsteady hues of a colourless object from being magnified.
constexpr float kGreyWeight = 0.15F;
constexpr float kColourWeight = 0.7F;

constexpr int kPixels = kPoseCropSide * kPoseCropSide;
using Plane = Eigen::Array<float, kPoseCropSide, kPoseCropSide, Eigen::RowMajor>;

cv::Mat1f AsPicture(Plane& plane) { return {kPoseCropSide, kPoseCropSide, plane.data()}; }

// From 1 in the middle of the box to nearly 0 in its corners.
Plane CentrePrior(const cv::Rect& box) {
  const auto squares = [](int first, int length) -> Eigen::Array<float, kPoseCropSide, 1> {
    const auto centres = Eigen::ArrayXf::LinSpaced(kPoseCropSide, 0.5F, kPoseCropSide - 0.5F);
    return (2 * (centres - first) / length - 1).square();
  };
  Plane prior = (1.3F - squares(box.y, box.height)).replicate<1, kPoseCropSide>();
  prior.rowwise() -= squares(box.x, box.width).transpose();
  return prior.max(0.03F).min(1);
}

// How likely each pixel of a box is to be object, from how central its colour is on average.
Plane GuessObject(const cv::Mat3b& rgb, const Plane& inside, const cv::Rect& box) {
  constexpr int kLevels = 8;
  const Plane prior = CentrePrior(box);
  std::array<int, kPixels> colours{};
  std::array<cv::Vec2f, kLevels * kLevels * kLevels> central_of_all;
  central_of_all.fill({1, 2});  // A rare colour stays undecided.
  for (int i = 0; i < kPixels; ++i) {
    const cv::Vec3b& pixel = rgb(i / kPoseCropSide, i % kPoseCropSide);
    for (const int value : pixel.val) colours[i] = colours[i] * kLevels + value * kLevels / 256;
    central_of_all[colours[i]] += inside(i) * cv::Vec2f(prior(i), 1);
  }
  Plane share;
  for (int i = 0; i < kPixels; ++i) {
    share(i) = central_of_all[colours[i]][0] / central_of_all[colours[i]][1];
  }
  cv::blur(AsPicture(share), AsPicture(share), {5, 5});
  constexpr float kBackground = 0.2F;
  constexpr float kObject = 0.65F;
  const Plane belief = ((share - kBackground) / (kObject - kBackground)).max(0.01F).min(1);
  return inside * belief.square() * prior.sqrt().sqrt();
}

// How much each pixel counts. Coverage that fills a rectangle is a box, which holds background too.
Plane ObjectWeights(const Crop& crop) {
  Plane weights;
  crop.coverage.convertTo(AsPicture(weights), CV_32F, 1.0 / 255);
  const cv::Rect box = cv::boundingRect(crop.coverage);
  if (box.empty()) return Plane::Ones();
  if (weights.sum() < box.area() - 0.5F) return weights;
  return GuessObject(crop.rgb, weights, box);
}

// A two-dimensional quantity at each pixel.
struct Polar {
  Polar(Plane x, Plane y) {
    cv::cartToPolar(AsPicture(x), AsPicture(y), AsPicture(length), AsPicture(radians));
  }

  Plane length;
  Plane radians;
};

Polar Gradients(Plane grey) {
  Plane across;
  Plane down;
  cv::Sobel(AsPicture(grey), AsPicture(across), CV_32F, 1, 0, 1, 1, 0, cv::BORDER_REPLICATE);
  cv::Sobel(AsPicture(grey), AsPicture(down), CV_32F, 0, 1, 1, 1, 0, cv::BORDER_REPLICATE);
  return {across, down};
}

// Shares a vote between the two nearest of a circle of bins.
template <int kBins>
void Vote(float radians, float weight, float* bins) {
  const float position = radians * (kBins / (2 * std::numbers::pi_v<float>));
  const unsigned below = static_cast<int>(position);
  const float share = (position - below) * weight;
  bins[below % kBins] += weight - share;
  bins[(below + 1) % kBins] += share;
}

// A row for each row of blocks, with kChannels for each block. Colour counts where there are edges,
// so that a plain background has no say.
Matrix BlockVotes(const cv::Mat3b& rgb, const Plane& weights) {
  std::array<cv::Mat, 3> bytes;
  cv::split(rgb, bytes.data());
  std::array<Plane, 3> bands;
  for (int band = 0; band < 3; ++band) bytes[band].convertTo(AsPicture(bands[band]), CV_32F);
  const auto& [red, green, blue] = bands;
  const Plane grey = (red + green + blue) / 3;
  const Polar gradient = Gradients(grey);
  const Polar chroma((red - green) * (std::numbers::sqrt3_v<float> / 2), (red + green) / 2 - blue);
  const Plane strength = weights * gradient.length.sqrt();

  Matrix votes = Matrix::Zero(kBlocks, kBlocks * kChannels);
  for (int y = 0; y < kPoseCropSide; ++y) {
    for (int x = 0; x < kPoseCropSide; ++x) {
      const float weight = strength(y, x);
      if (weight == 0) continue;
      float* block = &votes(y / 2, x / 2 * kChannels);
      Vote<kDirections>(gradient.radians(y, x), weight, block);
      Vote<kHues>(chroma.radians(y, x), weight * chroma.length(y, x), block + kDirections);
      block[kChannels - 1] += weight * grey(y, x) * kGreyWeight;
    }
  }
  return votes;
}

// Where the object lies along one axis, in pixels.
struct Extent {
  float middle;
  float length;
};

// Quantiles of the weight move by fractions of a pixel, where a bounding box jumps with one speck.
Extent ExtentOf(Vector weights) {
  constexpr float kTail = 0.02F;
  weights.array() += 1e-6F;
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  const auto quantile = [&](float share) {
    const float target = share * weights[kPoseCropSide - 1];
    const int pixel = std::ranges::lower_bound(weights, target) - weights.begin();
    const float before = pixel > 0 ? weights[pixel - 1] : 0;
    return pixel + (target - before) / (weights[pixel] - before);
  };
  const float first = quantile(kTail);
  const float last = quantile(1 - kTail);
  return {(first + last) / 2, last - first};
}

// The Gaussian weight of each block (a column) in each cell (a row). Along the object's shorter
// side the cells close up part of the way, which keeps both its detail and its proportions.
Matrix CellWeights(const Extent& extent, float longer_length) {
  constexpr float kStretch = 0.65F;
  constexpr float kMargin = 1.1F;
  const float cell =
      kMargin / kCells * longer_length * std::pow(extent.length / longer_length, kStretch);
  const Vector blocks = Vector::LinSpaced(kBlocks, 1, kPoseCropSide - 1);
  Matrix weights(kCells, kBlocks);
  for (int i = 0; i < kCells; ++i) {
    const auto offsets = (blocks.array() - extent.middle) / cell - (i - (kCells - 1) / 2.F);
    weights.row(i) = (-2 * offsets.square().min(10)).exp();
  }
  return weights;
}

// A row for each cell, and a column for each channel.
Matrix PoolIntoCells(const Matrix& votes, const Plane& weights) {
  const Extent across = ExtentOf(weights.colwise().sum());
  const Extent down = ExtentOf(weights.rowwise().sum().transpose());
  const float longer_length = std::max(across.length, down.length);
  const Matrix strips = MultiplySmall(CellWeights(down, longer_length), votes);
  const Matrix columns = CellWeights(across, longer_length);
  Matrix cells(kCells * kCells, kChannels);
  for (int row = 0; row < kCells; ++row) {
    cells.middleRows(row * kCells, kCells).noalias() =
        columns * Eigen::Map<const Matrix>(&strips(row, 0), kBlocks, kChannels);
  }
  return cells;
}

// The square root of a histogram, at unit length even if the histogram is empty.
Vector UnitRoot(const Matrix& histogram) {
  return (histogram.reshaped<Eigen::RowMajor>().array() + 1e-6F).sqrt().matrix().normalized();
}

Vector Describe(const cv::Mat3b& rgb, const Plane& weights) {
  const Matrix cells = PoolIntoCells(BlockVotes(rgb, weights), weights);
  constexpr int kHalf = kDirections / 2;
  Matrix edges = cells.leftCols(kDirections);
  edges.leftCols(kHalf) += kReverseShare * cells.middleCols(kHalf, kHalf);
  edges.rightCols(kHalf) += kReverseShare * cells.leftCols(kHalf);

  Vector descriptor(kPoseDescriptorSize);
  descriptor << UnitRoot(edges), kColourWeight * UnitRoot(cells.rightCols(kHues + 1));
  return descriptor.normalized();
}

Vector DescribeRolled(const cv::Mat3b& rgb, Plane weights, float roll_degrees) {
  // Shrinking keeps the corners in; the cells follow the object's size.
  constexpr double kScale = 0.92;
  constexpr float kMiddle = (kPoseCropSide - 1) / 2.F;
  const cv::Mat roll = cv::getRotationMatrix2D({kMiddle, kMiddle}, roll_degrees, kScale);
  cv::Mat3b rolled;
  cv::warpAffine(rgb, rolled, roll, rgb.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  Plane rolled_weights;
  cv::warpAffine(AsPicture(weights), AsPicture(rolled_weights), roll, rgb.size());
  return Describe(rolled, rolled_weights);
}

}  // namespace

Vector PoseDescriptor(const Crop& crop) { return Describe(crop.rgb, ObjectWeights(crop)); }

std::vector<Vector> RolledPoseDescriptors(const Crop& crop) {
  constexpr float kRollDegrees = 10;
  const Plane weights = ObjectWeights(crop);
  return {Describe(crop.rgb, weights), DescribeRolled(crop.rgb, weights, -kRollDegrees),
          DescribeRolled(crop.rgb, weights, kRollDegrees)};
}

}  // namespace whatsit
