#include "core/features/kernel_descriptors.h"

#include "core/features/gaussian_basis.h"
#include "core/math/kernels.h"

namespace whatsit {
namespace {

// Patches are made of 4 x 4 cells, and start at every cell.
constexpr int kCellsPerPatch = 4;
constexpr int kCellsPerSide = kPatchesPerSide + kCellsPerPatch - 1;
// Keeps the noise of a flat patch from being stretched to full contrast.
constexpr float kEnergyFloor = 0.01F;

// phi_position along one axis of a patch, one column per pixel, divided by the number of pixels.
Matrix ComputePositionFeatures(int patch_side) {
  const Matrix basis = Eigen::VectorXf::LinSpaced(kPositionsPerSide, 0.15F, 0.85F);
  const float half_pixel = 0.5F / patch_side;
  const Matrix positions = Eigen::VectorXf::LinSpaced(patch_side, half_pixel, 1 - half_pixel);
  return GaussianBasis(basis, 3).Features(positions).leftCols(kPositionsPerSide).transpose() /
         patch_side;
}

const Matrix& PositionFeatures(int patch_side) {
  static const Matrix full = ComputePositionFeatures(kCropSide / 4);
  static const Matrix half = ComputePositionFeatures(kCropSide / 8);
  return patch_side == full.cols() ? full : half;
}

// 1 / sqrt(mean energy + floor) for each patch, from sums over the cells that patches share.
Vector ContrastScales(const PixelAttributes& pixels) {
  const int step = pixels.side / kCellsPerSide;
  Eigen::Matrix<float, kCellsPerSide, kCellsPerSide, Eigen::RowMajor> cells;
  const Eigen::Map<const Matrix> energy(pixels.energy.data(), pixels.side, pixels.side);
  for (int y = 0; y < kCellsPerSide; ++y) {
    const Vector strip = energy.middleRows(y * step, step).colwise().sum();
    cells.row(y) = strip.reshaped(step, kCellsPerSide).colwise().sum();
  }
  Vector means(kPatchesPerSide * kPatchesPerSide);
  for (int patch = 0; patch < means.size(); ++patch) {
    means[patch] =
        cells
            .block<kCellsPerPatch, kCellsPerPatch>(patch / kPatchesPerSide, patch % kPatchesPerSide)
            .mean() /
        (step * step);
  }
  return (means.array() + kEnergyFloor).rsqrt();
}

}  // namespace

// The position kernel is separable: each strip of patches is summed down, and then across.
Matrix KernelDescriptors(const PixelAttributes& pixels) {
  const int step = pixels.side / kCellsPerSide;
  const int patch_side = kCellsPerPatch * step;
  const int channels = pixels.features.cols();
  const int row_length = pixels.side * channels;
  const Matrix& position = PositionFeatures(patch_side);
  const kernels::Rows<const float> weights{position.data(), patch_side};

  Matrix descriptors(kPatchesPerSide * kPatchesPerSide,
                     kPositionsPerSide * kPositionsPerSide * channels);
  Matrix strip(kPositionsPerSide, row_length);
  float* out = descriptors.data();
  for (int y = 0; y < kPatchesPerSide; ++y) {
    kernels::MultiplySmall(weights, {pixels.features.data() + y * step * row_length, row_length},
                           {strip.data(), row_length}, kPositionsPerSide, patch_side, row_length);
    for (int x = 0; x < kPatchesPerSide; ++x) {
      for (int down = 0; down < kPositionsPerSide; ++down, out += kPositionsPerSide * channels) {
        kernels::MultiplySmall(weights, {&strip(down, x * step * channels), channels},
                               {out, channels}, kPositionsPerSide, patch_side, channels);
      }
    }
  }
  if (pixels.energy.size() > 0) {
    const Vector scales = ContrastScales(pixels);
    for (int patch = 0; patch < scales.size(); ++patch) descriptors.row(patch) *= scales[patch];
  }
  return descriptors;
}

}  // namespace whatsit
