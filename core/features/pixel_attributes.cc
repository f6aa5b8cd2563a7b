#include "core/features/pixel_attributes.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "core/base/angles.h"
#include "core/features/gaussian_basis.h"
#include "core/features/pixel_kernels.h"
#include "core/math/kernels.h"

namespace whatsit {
namespace {

constexpr int kHalfSide = kCropSide / 2;

Matrix PointsOnCircle(int count) {
  Matrix points(count, 2);
  for (int i = 0; i < count; ++i) {
    const float radians = Radians(360.F * i / count);
    points.row(i) << std::cos(radians), std::sin(radians);
  }
  return points;
}

// phi of each of the 256 directions, for k = exp(-1.3 |u - v|^2) between unit vectors.
const Matrix& DirectionTable() {
  static const Matrix table =
      GaussianBasis(PointsOnCircle(kernels::kPadding), 1.3F).Features(PointsOnCircle(256));
  return table;
}

Matrix Bits(const std::vector<int>& patterns) {
  Matrix bits(patterns.size(), 8);
  for (int i = 0; i < bits.size(); ++i) bits(i / 8, i % 8) = patterns[i / 8] >> i % 8 & 1;
  return bits;
}

// phi of each of the 256 patterns, for k = exp(-0.4 differing bits), on a basis of the patterns
// that pictures are made of: spots, lines, and edges in eight directions.
const Matrix& PatternTable() {
  static const Matrix table = [] {
    const Matrix basis = Bits({0x00, 0xff, 0x11, 0x22, 0x44, 0x88, 0x77, 0xdd,  //
                               0x0f, 0x1e, 0x3c, 0x78, 0xf0, 0xe1, 0xc3, 0x87});
    std::vector<int> all(256);
    std::iota(all.begin(), all.end(), 0);
    return GaussianBasis(basis, 0.4F).Features(Bits(all));
  }();
  return table;
}

// k = exp(-6 |c - d|^2) on a 3 x 3 x 3 grid, with mid grey as the origin and white at 0.5.
const GaussianBasis& ColourBasis() {
  static const GaussianBasis basis = [] {
    Eigen::Matrix<int, 27, 3> grid;
    for (int i = 0; i < 27; ++i) grid.row(i) << i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1;
    return GaussianBasis(0.38F * grid.cast<float>(), 6);
  }();
  return basis;
}

// The object on black, lifted so that a black object still has an outline. Bordered.
Matrix BrightnessPlane(const Crop& crop) {
  constexpr int kLift = 3 * 51;
  Matrix plane = Matrix::Zero(kCropSide + 2, kCropSide + 2);
  for (int y = 0; y < kCropSide; ++y) {
    const cv::Vec3b* rgb = crop.rgb[y];
    const uint8_t* coverage = crop.coverage[y];
    for (int x = 0; x < kCropSide; ++x) {
      plane(y + 1, x + 1) = coverage[x] * (kLift + rgb[x][0] + rgb[x][1] + rgb[x][2]);
    }
  }
  plane *= 1.F / (3 * 255 * 255);
  return plane;
}

Matrix HalfCoverage(const Crop& crop) {
  using Bytes = Eigen::Matrix<uint8_t, kHalfSide, kHalfSide, Eigen::RowMajor>;
  const cv::Mat half = Resize(crop.coverage, {kHalfSide, kHalfSide});
  return Eigen::Map<const Bytes>(half.data).cast<float>() / 255;
}

Matrix CoveragePlane(const Crop& crop) {
  Matrix plane = Matrix::Zero(kHalfSide + 2, kHalfSide + 2);
  plane.block(1, 1, kHalfSide, kHalfSide) = HalfCoverage(crop);
  return plane;
}

// For attributes that are a code per pixel, the feature map is a table.
PixelAttributes Encode(const Matrix& plane, decltype(kernels::Gradients) encode,
                       const Matrix& table) {
  const int side = plane.rows() - 2;
  std::array<uint8_t, kCropSide * kCropSide> codes;
  Vector weights(side * side);
  encode(plane.data(), side, codes.data(), weights.data());
  PixelAttributes pixels{side, Matrix(side * side, kernels::kPadding), weights.cwiseAbs2()};
  kernels::LookUpRows(table.data(), codes.data(), weights.data(), side * side,
                      pixels.features.data());
  return pixels;
}

PixelAttributes Colours(const Crop& crop) {
  // Colours in rooms are dull, and would otherwise use little of the basis.
  constexpr float kChromaGain = 1.4F;
  constexpr float kUsualValue = 0.6F;
  const cv::Mat3b half = Resize(crop.rgb, {kHalfSide, kHalfSide});
  const cv::Vec3b* rgb = half[0];
  const Matrix coverage = HalfCoverage(crop);
  const Eigen::Map<const Vector> weights(coverage.data(), coverage.size());

  // Exposure is undone half way: all the way would make white, grey and black objects alike.
  float total_value = 0;
  for (int i = 0; i < weights.size(); ++i)
    total_value += weights[i] * std::max({rgb[i][0], rgb[i][1], rgb[i][2]});
  const float mean_value = (total_value / 255 + 0.1F) / (weights.sum() + 1);
  const float gain = std::sqrt(kUsualValue / mean_value) / 255;

  Matrix colours(weights.size(), 3);
  for (int i = 0; i < weights.size(); ++i) {
    const float grey = (rgb[i][0] + rgb[i][1] + rgb[i][2]) * (1.F / 3);
    for (int band = 0; band < 3; ++band) {
      colours(i, band) = gain * (grey + kChromaGain * (rgb[i][band] - grey)) - 0.5F;
    }
  }
  PixelAttributes pixels{.side = kHalfSide, .features = ColourBasis().Features(colours)};
  for (int i = 0; i < weights.size(); ++i) pixels.features.row(i) *= weights[i];
  return pixels;
}

}  // namespace

PixelAttributes MeasureGradients(const Matrix& bordered) {
  return Encode(bordered, kernels::Gradients, DirectionTable());
}

PixelAttributes MeasurePatterns(const Matrix& bordered) {
  return Encode(bordered, kernels::Patterns, PatternTable());
}

PixelAttributes MeasureAttribute(const Crop& crop, Attribute attribute) {
  switch (attribute) {
    case Attribute::kGradient:
      return MeasureGradients(BrightnessPlane(crop));
    case Attribute::kPattern:
      return MeasurePatterns(BrightnessPlane(crop));
    case Attribute::kOutline:
      return MeasureGradients(CoveragePlane(crop));
    case Attribute::kColour:
      break;
  }
  return Colours(crop);
}

int AttributeChannels(Attribute attribute) {
  return attribute == Attribute::kColour ? ColourBasis().width() : kernels::kPadding;
}

}  // namespace whatsit
