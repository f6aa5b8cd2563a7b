#include "core/math/products.h"

#include <dnnl.h>
#include <omp.h>

#include <algorithm>
#include <new>

#include "core/base/parallel.h"
#include "core/math/kernels.h"

namespace whatsit {
namespace {

// Large enough for oneDNN to reach its full rate, small enough to share out between threads.
constexpr int kTile = 384;

struct Factor {
  const MatrixView& matrix;
  bool transposed;

  int rows() const { return transposed ? matrix.cols() : matrix.rows(); }
  int cols() const { return transposed ? matrix.rows() : matrix.cols(); }
  char flag() const { return transposed ? 'T' : 'N'; }
  const float* At(int row, int col) const {
    return matrix.data() + (transposed ? col : row) * matrix.outerStride() +
           (transposed ? row : col);
  }
};

// Keeps oneDNN's OpenMP runtime on the calling thread.
class SingleThreadScope {
 public:
  SingleThreadScope() { omp_set_num_threads(1); }
  ~SingleThreadScope() { omp_set_num_threads(threads_); }

 private:
  int threads_ = omp_get_max_threads();
};

Matrix Product(const Factor& a, const Factor& b, bool symmetric = false) {
  if (a.cols() == 0) return Matrix::Zero(a.rows(), b.cols());
  Matrix c(a.rows(), b.cols());
  const int tiles_down = (a.rows() + kTile - 1) / kTile;
  const int tiles_across = (b.cols() + kTile - 1) / kTile;
  ParallelFor(tiles_down * tiles_across, [&](int tile) {
    const int row = tile / tiles_across * kTile;
    const int col = tile % tiles_across * kTile;
    if (symmetric && col < row) return;
    const int rows = std::min(kTile, a.rows() - row);
    const int cols = std::min(kTile, b.cols() - col);
    const SingleThreadScope scope;
    const dnnl_status_t status = dnnl_sgemm(a.flag(), b.flag(), rows, cols, a.cols(), 1,
                                            a.At(row, 0), a.matrix.outerStride(), b.At(0, col),
                                            b.matrix.outerStride(), 0, &c(row, col), c.cols());
    // With valid sizes, only its workspace can fail.
    if (status != dnnl_success) throw std::bad_alloc();
    if (symmetric && col > row) {
      c.block(col, row, cols, rows) = c.block(row, col, rows, cols).transpose();
    }
  });
  return c;
}

}  // namespace

Matrix Multiply(const MatrixView& a, const MatrixView& b) {
  return Product({a, false}, {b, false});
}

Matrix MultiplyTransposed(const MatrixView& a, const MatrixView& b) {
  return Product({a, false}, {b, true});
}

Matrix TransposedMultiply(const MatrixView& a, const MatrixView& b) {
  return Product({a, true}, {b, false});
}

Matrix Scatter(const MatrixView& a) { return Product({a, true}, {a, false}, /*symmetric=*/true); }

Matrix MultiplySmall(const MatrixView& a, const MatrixView& b) {
  Matrix c(a.rows(), b.cols());
  kernels::MultiplySmall({a.data(), static_cast<int>(a.outerStride())},
                         {b.data(), static_cast<int>(b.outerStride())},
                         {c.data(), static_cast<int>(c.cols())}, a.rows(), a.cols(), b.cols());
  return c;
}

}  // namespace whatsit
