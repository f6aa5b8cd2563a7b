#pragma once

#include <Eigen/Core>

namespace whatsit {

// Throughout the core a sample, a view or a classifier is a row.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::RowVectorXf;

// Any block of a Matrix, without a copy.
using MatrixView = Eigen::Ref<const Matrix>;

// As rows.colwise().mean(), but reading memory in order.
inline Vector MeanRow(const MatrixView& rows) {
  Vector sum = Vector::Zero(rows.cols());
  for (const auto& row : rows.rowwise()) sum += row;
  return sum / rows.rows();
}

}  // namespace whatsit
