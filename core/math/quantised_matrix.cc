#include "core/math/quantised_matrix.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/math/kernels.h"

namespace whatsit {

QuantisedMatrix::QuantisedMatrix(const MatrixView& matrix)
    : cols_(matrix.cols()), values_(matrix.size()), scales_(matrix.rows()) {
  if (cols_ == 0) return;
  int8_t* value = values_.data();
  for (int row = 0; row < rows(); ++row) {
    scales_[row] = matrix.row(row).cwiseAbs().maxCoeff() / 127;
    const float steps = scales_[row] > 0 ? 1 / scales_[row] : 0;
    for (const float x : matrix.row(row)) *value++ = static_cast<int8_t>(std::lrint(x * steps));
  }
}

absl::StatusOr<QuantisedMatrix> QuantisedMatrix::FromParts(int cols, std::vector<int8_t> values,
                                                           std::vector<float> scales) {
  if (cols < 0 || values.size() != scales.size() * cols ||
      !std::ranges::all_of(scales, [](float scale) { return std::isfinite(scale); })) {
    return absl::DataLossError("a quantised matrix has inconsistent sizes or scales");
  }
  QuantisedMatrix matrix;
  matrix.cols_ = cols;
  matrix.values_ = std::move(values);
  matrix.scales_ = std::move(scales);
  return matrix;
}

Vector QuantisedMatrix::Dots(const Vector& vector, int first, int count) const {
  Vector dots(count);
  kernels::Dots(values_.data() + ptrdiff_t{first} * cols_, count, cols_, vector.data(),
                dots.data());
  dots.array() *= Eigen::Map<const Vector>(scales_.data() + first, count).array();
  return dots;
}

Vector QuantisedMatrix::Row(int row) const {
  const Eigen::Map<const Eigen::RowVectorX<int8_t>> bytes(values_.data() + ptrdiff_t{row} * cols_,
                                                          cols_);
  return scales_[row] * bytes.cast<float>();
}

Matrix QuantisedMatrix::ToMatrix() const {
  Matrix matrix(rows(), cols_);
  for (int row = 0; row < rows(); ++row) matrix.row(row) = Row(row);
  return matrix;
}

}  // namespace whatsit
