#pragma once

#include "core/math/matrix.h"

namespace whatsit {

// A finite feature map for the Gaussian kernel k(x, y) = exp(-gamma |x - y|^2), by projection on a
// set of basis points Z (Bo and Sminchisescu 2009, section 2):
//
//   phi(x) = k(x, Z) K^(-1/2), with K = k(Z, Z), so that phi(x) . phi(y) is close to k(x, y).
//
// The symmetric root is unique, so phi does not depend on how a library orders or signs
// eigenvectors. Immutable; safe to share.
class GaussianBasis {
 public:
  // One basis point per row. `ridge` is added to the diagonal of K; it keeps close points from
  // amplifying noise.
  GaussianBasis(const MatrixView& points, float gamma, float ridge = 1e-4F);

  // The number of points, rounded up to kernels::kPadding. Columns past the points are zero.
  int width() const { return static_cast<int>(exponents_.cols()); }

  // k(x, Z) for each row x.
  Matrix Similarities(const MatrixView& x) const;

  // Multiplies by K^(-1/2). It is linear, so similarities may be summed first.
  Matrix Whiten(const MatrixView& similarities) const;

  // phi(x) for each row x.
  Matrix Features(const MatrixView& x) const { return Whiten(Similarities(x)); }

 private:
  // log2 k(x, Z) = [x, |x|^2, 1] exponents_.
  Matrix exponents_;
  Matrix inverse_root_;
};

}  // namespace whatsit
