#pragma once

#include <Eigen/Core>

namespace whatsit {

// Throughout the core a sample, a view or a classifier is a row.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::RowVectorXf;

// Any block of a Matrix, without a copy.
using MatrixView = Eigen::Ref<const Matrix>;

}  // namespace whatsit
