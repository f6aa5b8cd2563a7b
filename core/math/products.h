#pragma once

#include "core/math/matrix.h"

namespace whatsit {

// Large matrix products on oneDNN, spread over the caller's oneTBB arena. The result does not
// depend on the number of threads.
Matrix Multiply(const MatrixView& a, const MatrixView& b);            // a b
Matrix MultiplyTransposed(const MatrixView& a, const MatrixView& b);  // a b^T
Matrix TransposedMultiply(const MatrixView& a, const MatrixView& b);  // a^T b

// a^T a, in half the time.
Matrix Scatter(const MatrixView& a);

// a b on the calling thread, for factors that fit in cache. The width of `b` must be a multiple of
// kernels::kPadding.
Matrix MultiplySmall(const MatrixView& a, const MatrixView& b);

}  // namespace whatsit
