#pragma once

#include "core/base/random.h"
#include "core/math/matrix.h"

namespace whatsit {

// What tests compute their own answers in.
using Doubles = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Doubles Widen(const MatrixView& matrix) { return matrix.cast<double>(); }

inline Matrix NormalMatrix(int rows, int cols, Random& random) {
  Matrix matrix(rows, cols);
  for (int i = 0; i < matrix.size(); ++i) matrix.data()[i] = random.Normal();
  return matrix;
}

// a b, by the definition.
inline Doubles PlainProduct(const Doubles& a, const Doubles& b) {
  Doubles c = Doubles::Zero(a.rows(), b.cols());
  for (int i = 0; i < a.rows(); ++i) {
    for (int k = 0; k < a.cols(); ++k) c.row(i) += a(i, k) * b.row(k);
  }
  return c;
}

// The largest difference between entries. Infinite if the sizes differ or an entry is not finite.
inline double LargestError(const MatrixView& actual, const Doubles& expected) {
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols() || !actual.allFinite() ||
      !expected.allFinite()) {
    return INFINITY;
  }
  return actual.size() == 0 ? 0 : (Widen(actual) - expected).cwiseAbs().maxCoeff();
}

}  // namespace whatsit
