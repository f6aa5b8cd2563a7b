#include "core/features/codebook.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/features/kernel_descriptors.h"
#include "core/math/decompositions.h"
#include "core/math/kernels.h"
#include "core/math/products.h"

namespace whatsit {
namespace {

constexpr int kPatches = kPatchesPerSide * kPatchesPerSide;
constexpr int kCells = 5;
constexpr int kDimensions = 48;
constexpr float kWordRidge = 0.01F;

struct Vocabulary {
  int words;
  float gamma;
};

// Colour needs the sharpest kernel, to tell look-alikes apart. Outlines have little variety.
Vocabulary VocabularyOf(Attribute attribute) {
  switch (attribute) {
    case Attribute::kGradient:
      return {256, 1.7F};
    case Attribute::kPattern:
      return {192, 1.5F};
    case Attribute::kColour:
      return {224, 2.5F};
    case Attribute::kOutline:
      break;
  }
  return {96, 2};
}

// Each cell's share of each patch. A quarter fades out linearly between its centre and the next.
const Matrix& CellWeights() {
  static const Matrix weights = [] {
    const Vector second = Vector::LinSpaced(kPatchesPerSide, -0.42F, 1.42F).cwiseMax(0).cwiseMin(1);
    const Vector halves[] = {second.reverse() / second.sum(), second / second.sum()};
    Matrix cells(kCells, kPatches);
    cells.row(0).setConstant(1.F / kPatches);
    for (int quarter = 0; quarter < 4; ++quarter) {
      const Matrix shares = halves[quarter / 2].transpose() * halves[quarter % 2];
      cells.row(1 + quarter) = shares.reshaped<Eigen::RowMajor>() / 2;
    }
    return cells;
  }();
  return weights;
}

Matrix SampleDescriptors(Attribute attribute, std::span<const Crop> crops, const Random& random) {
  constexpr int kPerCrop = 24;
  Matrix samples(crops.size() * kPerCrop, DescriptorSize(attribute));
  ParallelFor(crops.size(), [&](int i) {
    const Matrix descriptors = KernelDescriptors(MeasureAttribute(crops[i], attribute));
    samples.middleRows(i * kPerCrop, kPerCrop) =
        descriptors(random.Fork(i).Sample(kPerCrop, kPatches), Eigen::all);
  });
  return samples;
}

// Slightly whitened, so that the weaker axes count too.
Matrix FitAxes(const Matrix& samples) {
  constexpr float kWhitening = 0.15F;
  const Matrix centred = samples.rowwise() - MeanRow(samples);
  const auto [values, vectors] = SymmetricEigenpairs(Scatter(centred) / samples.rows());
  const Vector variances = values.head(kDimensions).cwiseMax(1e-9F);
  Vector scales = variances.array().pow(-kWhitening);
  scales /= std::sqrt(variances.dot(scales.cwiseAbs2()));
  return vectors.topRows(kDimensions).transpose() * scales.asDiagonal();
}

// A few of Lloyd's rounds: words need to cover the data, not to be the best clusters.
Matrix KMeans(const Matrix& points, int count, Random random) {
  constexpr int kRounds = 6;
  Matrix centres(count, points.cols());
  Vector members = Vector::Zero(count);
  for (int round = 0; round < kRounds; ++round) {
    for (int c = 0; c < count; ++c) {
      if (members[c] == 0) centres.row(c) = points.row(random.Below(points.rows()));
    }
    Matrix closeness = MultiplyTransposed(points, centres);
    closeness.rowwise() -= Vector(centres.rowwise().squaredNorm() / 2);
    members.setZero();
    for (int i = 0; i < points.rows(); ++i) {
      int nearest = 0;
      closeness.row(i).maxCoeff(&nearest);
      centres.row(nearest) += (points.row(i) - centres.row(nearest)) / ++members[nearest];
    }
  }
  return centres;
}

}  // namespace

Codebook Codebook::Fit(Attribute attribute, std::span<const Crop> crops, Random random) {
  const auto [count, gamma] = VocabularyOf(attribute);
  const Matrix samples = SampleDescriptors(attribute, crops, random);
  Matrix axes = FitAxes(samples);
  Matrix words = KMeans(Multiply(samples, axes), count, random);
  return Codebook({attribute, std::move(axes), std::move(words), gamma});
}

bool Codebook::IsValid(const Parts& parts) {
  constexpr int kMaxWords = 2048;
  return parts.attribute >= Attribute::kGradient && parts.attribute <= Attribute::kOutline &&
         parts.axes.rows() == DescriptorSize(parts.attribute) && parts.axes.cols() > 0 &&
         parts.axes.cols() % kernels::kPadding == 0 && parts.words.cols() == parts.axes.cols() &&
         parts.words.rows() > 0 && parts.words.rows() <= kMaxWords && parts.gamma > 0;
}

Codebook::Codebook(Parts parts)
    : parts_(std::move(parts)), basis_(parts_.words, parts_.gamma, kWordRidge) {}

int Codebook::size() const { return kCells * basis_.width(); }

Vector Codebook::Describe(const Crop& crop) const {
  const Matrix descriptors =
      MultiplySmall(KernelDescriptors(MeasureAttribute(crop, parts_.attribute)), parts_.axes);
  Matrix cells = basis_.Whiten(MultiplySmall(CellWeights(), basis_.Similarities(descriptors)));
  kernels::SignedRoot(cells.data(), cells.size());
  return Eigen::Map<const Vector>(cells.data(), cells.size()).normalized();
}

}  // namespace whatsit
