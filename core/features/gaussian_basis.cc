#include "core/features/gaussian_basis.h"

#include <numbers>

#include "core/math/decompositions.h"
#include "core/math/kernels.h"
#include "core/math/products.h"

namespace whatsit {

GaussianBasis::GaussianBasis(const MatrixView& points, float gamma, float ridge) {
  const int count = points.rows();
  const int dimensions = points.cols();
  const int padded = (count + kernels::kPadding - 1) / kernels::kPadding * kernels::kPadding;
  const float rate = gamma * std::numbers::log2e_v<float>;
  exponents_ = Matrix::Zero(dimensions + 2, padded);
  exponents_.topLeftCorner(dimensions, count) = 2 * rate * points.transpose();
  exponents_.row(dimensions).setConstant(-rate);
  exponents_.row(dimensions + 1).setConstant(-1000);
  exponents_.row(dimensions + 1).head(count) = -rate * points.rowwise().squaredNorm().transpose();

  const auto [values, vectors] = SymmetricEigenpairs(Similarities(points).leftCols(count));
  const Vector scales = (values.array().max(0) + ridge).rsqrt();
  inverse_root_ = Matrix::Zero(padded, padded);
  inverse_root_.topLeftCorner(count, count) =
      TransposedMultiply(vectors, scales.asDiagonal() * vectors);
}

Matrix GaussianBasis::Similarities(const MatrixView& x) const {
  Matrix lifted(x.rows(), x.cols() + 2);
  lifted.leftCols(x.cols()) = x;
  lifted.col(x.cols()) = x.rowwise().squaredNorm();
  lifted.col(x.cols() + 1).setOnes();
  Matrix similarities = MultiplySmall(lifted, exponents_);
  kernels::Exp2(similarities.data(), similarities.size());
  return similarities;
}

Matrix GaussianBasis::Whiten(const MatrixView& similarities) const {
  return MultiplySmall(similarities, inverse_root_);
}

}  // namespace whatsit
