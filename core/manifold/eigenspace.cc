#include "core/manifold/eigenspace.h"

#include <algorithm>
#include <cmath>

#include "core/math/decompositions.h"
#include "core/math/kernels.h"

namespace whatsit {

Matrix NormaliseAppearance(const Cutout& cutout) {
  const Crop crop = NormaliseScale(cutout, kAppearanceSide);
  Matrix bands(kBands, kAppearancePixels);
  for (int y = 0; y < kAppearanceSide; ++y) {
    const cv::Vec3b* rgb = crop.rgb[y];
    const uint8_t* coverage = crop.coverage[y];
    for (int x = 0; x < kAppearanceSide; ++x) {
      for (int band = 0; band < kBands; ++band) {
        bands(band, y * kAppearanceSide + x) = rgb[x][band] * coverage[x];
      }
    }
  }
  bands.normalize();
  return bands;
}

Eigenspace::Projection Eigenspace::Project(const Vector& band) const {
  const Vector centred = band - mean;
  Vector coordinates = Vector::Zero(kEigenspaceDimensions);
  kernels::Dots(axes.data(), axes.rows(), axes.cols(), centred.data(), coordinates.data());
  const float residual = std::max(0.F, centred.squaredNorm() - coordinates.squaredNorm());
  return {std::move(coordinates), residual};
}

void EigenspaceLearner::Add(const MatrixView& samples, Random random) {
  // Spare axes keep what is weak so far and may grow with later batches.
  constexpr int kKeptAxes = 2 * kEigenspaceDimensions + 4;
  const int added = samples.rows();
  const Vector batch_mean = MeanRow(samples);
  if (count_ == 0) {
    mean_ = batch_mean;
    axes_.resize(0, samples.cols());
  }
  const float share = static_cast<float>(added) / (count_ + added);

  // Rows whose scatter is that of all samples: the old, the new, and the shift between their means.
  Matrix rows(axes_.rows() + added + 1, samples.cols());
  rows.topRows(axes_.rows()) = deviations_.asDiagonal() * axes_;
  rows.middleRows(axes_.rows(), added) = samples.rowwise() - batch_mean;
  rows.bottomRows(1) = std::sqrt(count_ * share) * (batch_mean - mean_);

  Eigenpairs pairs = PrincipalAxes(rows, kKeptAxes, random);
  deviations_ = pairs.values.cwiseSqrt();
  axes_ = std::move(pairs.vectors);
  mean_ += share * (batch_mean - mean_);
  count_ += added;
}

Eigenspace EigenspaceLearner::Finish() const {
  return {mean_, axes_.topRows(std::min<int>(kEigenspaceDimensions, axes_.rows()))};
}

}  // namespace whatsit
