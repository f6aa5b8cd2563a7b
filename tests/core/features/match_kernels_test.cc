// The fast descriptors against the sums over pairs that they stand for, computed from the pixels in
// doubles. Only dot products are compared, so nothing here depends on how the features are laid
// out.

#include <Eigen/Cholesky>
#include <array>
#include <cmath>
#include <numbers>

#include "core/features/codebook.h"
#include "core/features/kernel_descriptors.h"
#include "tests/support/matrices.h"
#include "tests/support/rendered_cutout.h"
#include "tests/support/vector_targets.h"

namespace whatsit {
namespace {

// exp(-gamma |x - y|^2), between the rows of two matrices.
struct Gaussian {
  Doubles True(const Doubles& x, const Doubles& y) const {
    Doubles k(x.rows(), y.rows());
    for (int i = 0; i < x.rows(); ++i) {
      for (int j = 0; j < y.rows(); ++j) {
        k(i, j) = std::exp(-gamma * (x.row(i) - y.row(j)).squaredNorm());
      }
    }
    return k;
  }

  // What a finite basis keeps of it: k(x, Z) (K + ridge)^-1 k(Z, y).
  Doubles Truncated(const Doubles& x, const Doubles& y) const {
    Doubles gram = True(basis, basis);
    gram.diagonal().array() += ridge;
    return PlainProduct(True(x, basis), gram.llt().solve(True(basis, y)));
  }

  double gamma;
  Doubles basis;
  double ridge = 1e-4;
};

using Evaluation = Doubles (Gaussian::*)(const Doubles&, const Doubles&) const;

// An attribute's value and weight at each pixel of a square picture.
struct Pixels {
  int side;
  Doubles values;
  Doubles weights = Doubles(values.rows(), 1);
};

template <typename Value>
Doubles Tabulate(int rows, int cols, const Value& value) {
  Doubles table(rows, cols);
  for (int i = 0; i < table.size(); ++i) table(i / cols, i % cols) = value(i / cols, i % cols);
  return table;
}

// Zero outside the plane.
double At(const Doubles& plane, int y, int x) {
  return std::min(y, x) >= 0 && std::max(y, x) < plane.rows() ? plane(y, x) : 0;
}

template <typename Level>
Doubles Halve(const Level& level) {
  return Tabulate(kCropSide / 2, kCropSide / 2, [&](int y, int x) {
    return std::round((level(2 * y, 2 * x) + level(2 * y, 2 * x + 1) + level(2 * y + 1, 2 * x) +
                       level(2 * y + 1, 2 * x + 1)) /
                      4.0) /
           255;
  });
}

Doubles Brightness(const Crop& crop) {
  return Tabulate(kCropSide, kCropSide, [&](int y, int x) {
    const cv::Vec3b rgb = crop.rgb(y, x);
    return crop.coverage(y, x) * (3 * 51 + rgb[0] + rgb[1] + rgb[2]) / (3.0 * 255 * 255);
  });
}

Pixels Directions(const Doubles& plane) {
  Pixels pixels{static_cast<int>(plane.rows()), Doubles(plane.size(), 2)};
  for (int i = 0; i < plane.size(); ++i) {
    const auto [y, x] = std::div(i, pixels.side);
    const double dx = At(plane, y, x + 1) - At(plane, y, x - 1);
    const double dy = At(plane, y + 1, x) - At(plane, y - 1, x);
    pixels.values.row(i) << std::cos(std::atan2(dy, dx)), std::sin(std::atan2(dy, dx));
    pixels.weights(i) = std::sqrt(std::hypot(dx, dy));
  }
  return pixels;
}

Pixels Patterns(const Doubles& plane) {
  constexpr std::array kRight = {-1, 0, 1, 1, 1, 0, -1, -1, 0};
  constexpr std::array kDown = {-1, -1, -1, 0, 1, 1, 1, 0, 0};
  Pixels pixels{kCropSide, Doubles(plane.size(), 8)};
  for (int i = 0; i < plane.size(); ++i) {
    Eigen::Array<double, 1, 9> nine;
    for (int n = 0; n < 9; ++n)
      nine[n] = At(plane, i / kCropSide + kDown[n], i % kCropSide + kRight[n]);
    pixels.values.row(i) = (nine.head<8>() > nine[8]).cast<double>();
    pixels.weights(i) = std::sqrt(2 * std::sqrt((nine - nine.mean()).square().mean()));
  }
  return pixels;
}

Pixels Colours(const Crop& crop) {
  Pixels pixels{kCropSide / 2, Doubles(kCropSide * kCropSide / 4, 3)};
  pixels.weights = Halve(crop.coverage).reshaped<Eigen::RowMajor>();
  for (int band = 0; band < 3; ++band) {
    pixels.values.col(band) =
        Halve([&](int y, int x) { return crop.rgb(y, x)[band]; }).reshaped<Eigen::RowMajor>();
  }
  const double exposure = (pixels.weights.col(0).dot(pixels.values.rowwise().maxCoeff()) + 0.1) /
                          (pixels.weights.sum() + 1);
  for (auto colour : pixels.values.rowwise()) {
    const double grey = colour.mean();
    colour = std::sqrt(0.6 / exposure) * (grey + 1.4 * (colour.array() - grey)) - 0.5;
  }
  return pixels;
}

Pixels PixelsOf(const Crop& crop, Attribute attribute) {
  if (attribute == Attribute::kGradient) return Directions(Brightness(crop));
  if (attribute == Attribute::kPattern) return Patterns(Brightness(crop));
  return attribute == Attribute::kOutline ? Directions(Halve(crop.coverage)) : Colours(crop);
}

Gaussian KernelOf(Attribute attribute) {
  if (attribute == Attribute::kPattern) {
    constexpr std::array kCodes = {0x00, 0xff, 0x11, 0x22, 0x44, 0x88, 0x77, 0xdd,
                                   0x0f, 0x1e, 0x3c, 0x78, 0xf0, 0xe1, 0xc3, 0x87};
    return {0.4, Tabulate(16, 8, [&](int i, int bit) { return kCodes[i] >> bit & 1; })};
  }
  if (attribute == Attribute::kColour) {
    return {6, Tabulate(27, 3, [](int i, int band) {
              return 0.38 * (i / std::array{1, 3, 9}[band] % 3 - 1);
            })};
  }
  return {1.3, Tabulate(16, 2, [](int i, int axis) {
            return std::cos((i - 4 * axis) * std::numbers::pi / 8);
          })};
}

// With weights divided by n(P).
Pixels Patch(const Pixels& pixels, int index, bool normalise_contrast) {
  const int side = pixels.side / 4;
  const auto [down, across] = std::div(index, kPatchesPerSide);
  const int corner = (down * pixels.side + across) * side / 4;
  Pixels patch{side, Doubles(side * side, pixels.values.cols())};
  for (int i = 0; i < side * side; ++i) {
    patch.values.row(i) = pixels.values.row(corner + i / side * pixels.side + i % side);
    patch.weights(i) = pixels.weights(corner + i / side * pixels.side + i % side);
  }
  if (normalise_contrast) patch.weights /= std::sqrt(0.01 + patch.weights.cwiseAbs2().mean());
  patch.weights /= side * side;
  return patch;
}

// The sum over all pairs of pixels, as kernel_descriptors.h states it.
double MatchKernel(const Pixels& p, const Pixels& q, const Gaussian& kernel, Evaluation evaluate) {
  const Doubles places = Tabulate(p.side, 1, [&](int i, int) { return (i + 0.5) / p.side; });
  const Doubles near = (Gaussian{3, Doubles{{0.15}, {0.5}, {0.85}}}.*evaluate)(places, places);
  const Doubles alike = (kernel.*evaluate)(p.values, q.values);
  double sum = 0;
  for (int i = 0; i < alike.rows(); ++i) {
    for (int j = 0; j < alike.cols(); ++j) {
      sum += p.weights(i) * q.weights(j) * alike(i, j) * near(i / p.side, j / p.side) *
             near(i % p.side, j % p.side);
    }
  }
  return sum;
}

// Over the pairs among some patches of a crop, as a share of the largest kernel value.
double RelativeError(const Crop& crop, Attribute attribute, Evaluation evaluate) {
  const std::vector<int> indices = {0, 20, 67, 84, 168};
  const Matrix fast = KernelDescriptors(MeasureAttribute(crop, attribute))(indices, Eigen::all);
  EXPECT_EQ(fast.cols(), DescriptorSize(attribute));
  const Pixels pixels = PixelsOf(crop, attribute);
  const auto patch = [&](int i) {
    return Patch(pixels, indices[i], attribute != Attribute::kColour);
  };
  const Doubles direct = Tabulate(5, 5, [&](int i, int j) {
    return i > j ? 0 : MatchKernel(patch(i), patch(j), KernelOf(attribute), evaluate);
  });
  const Doubles products =
      PlainProduct(Widen(fast), Widen(fast).transpose()).triangularView<Eigen::Upper>();
  return LargestError(products.cast<float>(), direct) / direct.maxCoeff();
}

Crop RenderedCrop(int category) { return NormaliseScale(RenderedCutout(category), kCropSide); }

// It has all directions, patterns and colours, and reaches the edges.
Crop NoiseCrop() {
  Random random(1);
  Crop crop{cv::Mat3b(kCropSide, kCropSide), cv::Mat1b(kCropSide, kCropSide)};
  for (uint8_t& level : cv::Mat1b(crop.rgb.reshape(1))) level = random.Below(256);
  for (uint8_t& level : crop.coverage) level = random.Below(256);
  return crop;
}

using MatchKernels = OnEveryVectorTarget;
WHATSIT_ON_EVERY_VECTOR_TARGET(MatchKernels);

TEST_P(MatchKernels, DescriptorsGiveTheDirectSumsOnTheSameBases) {
  for (const Crop& crop : {RenderedCrop(0), NoiseCrop()}) {
    // Directions are rounded to 256 steps.
    EXPECT_LT(RelativeError(crop, Attribute::kGradient, &Gaussian::Truncated), 3e-3);
    EXPECT_LT(RelativeError(crop, Attribute::kOutline, &Gaussian::Truncated), 3e-3);
    EXPECT_LT(RelativeError(crop, Attribute::kPattern, &Gaussian::Truncated), 3e-5);
    EXPECT_LT(RelativeError(crop, Attribute::kColour, &Gaussian::Truncated), 3e-5);
  }
}

TEST_P(MatchKernels, DescriptorsAreCloseToTheTrueGaussianKernels) {
  const Crop crop = RenderedCrop(0);
  EXPECT_LT(RelativeError(crop, Attribute::kGradient, &Gaussian::True), 5e-3);
  EXPECT_LT(RelativeError(crop, Attribute::kOutline, &Gaussian::True), 5e-3);
  // These bases cover 256 patterns with 16 points, and the colour cube with 27.
  EXPECT_LT(RelativeError(crop, Attribute::kPattern, &Gaussian::True), 0.08);
  EXPECT_LT(RelativeError(crop, Attribute::kColour, &Gaussian::True), 0.08);
}

TEST_P(MatchKernels, ADenseGaussianBasisReproducesTheKernel) {
  const Gaussian kernel{
      2, Tabulate(49, 2, [](int i, int axis) { return 0.4 * ((axis == 0 ? i / 7 : i % 7) - 3); })};
  const GaussianBasis basis(kernel.basis.cast<float>(), kernel.gamma);
  Random random(2);
  const Matrix x = NormalMatrix(33, 2, random).array().tanh();

  Doubles similarities = Doubles::Zero(33, 64);
  similarities.leftCols(49) = kernel.True(Widen(x), kernel.basis);
  EXPECT_LT(LargestError(basis.Similarities(x), similarities), 2e-5);

  const Doubles features = Widen(basis.Features(x));
  const Matrix products = PlainProduct(features, features.transpose()).cast<float>();
  EXPECT_LT(LargestError(products, kernel.Truncated(Widen(x), Widen(x))), 2e-4);
  EXPECT_LT(LargestError(products, kernel.True(Widen(x), Widen(x))), 5e-3);
}

// Each cell's share of each patch: the whole crop evenly, and then the soft quarters at half
// weight.
Doubles CellShares() {
  const auto side = [](int second, int patch) {
    const double ramp = std::clamp(0.5 + 0.92 * (patch - 6) / 6, 0.0, 1.0);
    return (second != 0 ? ramp : 1 - ramp) / 6.5;
  };
  return Tabulate(5, 169, [&](int cell, int patch) {
    if (cell == 0) return 1.0 / 169;
    return side((cell - 1) / 2, patch / 13) * side((cell - 1) % 2, patch % 13) / 2;
  });
}

TEST_P(MatchKernels, ACodebookPoolsToTheSumOverPairsOfPatches) {
  std::vector<Crop> crops(12);
  for (int i = 0; i < 12; ++i) crops[i] = RenderedCrop(i + 1);
  const Crop crop = RenderedCrop(0);
  for (const Attribute attribute : {Attribute::kGradient, Attribute::kColour}) {
    const Codebook codebook = Codebook::Fit(attribute, crops, Random(3));
    const Codebook::Parts& parts = codebook.parts();
    ASSERT_TRUE(Codebook::IsValid(parts));
    const Doubles patches = PlainProduct(
        Widen(KernelDescriptors(MeasureAttribute(crop, attribute))), Widen(parts.axes));
    const Doubles pairs =
        Gaussian{parts.gamma, Widen(parts.words), 0.01}.Truncated(patches, patches);
    const Doubles direct =
        PlainProduct(PlainProduct(CellShares(), pairs), CellShares().transpose());

    const Doubles description = Widen(codebook.Describe(crop));
    EXPECT_NEAR(description.norm(), 1, 1e-5);
    const Doubles cells = description.cwiseProduct(description.cwiseAbs())
                              .reshaped<Eigen::RowMajor>(5, codebook.size() / 5);
    const Doubles products = PlainProduct(cells, cells.transpose());
    EXPECT_LT(LargestError((products / products(0, 0)).cast<float>(), direct / direct(0, 0)), 1e-3);
  }
}

}  // namespace
}  // namespace whatsit
