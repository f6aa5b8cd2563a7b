#pragma once

#include <utility>
#include <vector>

#include "core/base/random.h"
#include "core/math/matrix.h"

namespace whatsit {

struct Eigenpairs {
  Vector values;   // Largest first.
  Matrix vectors;  // One orthonormal row each.
};

// All eigenpairs of a small symmetric matrix, computed in doubles.
Eigenpairs SymmetricEigenpairs(const MatrixView& symmetric);

// The leading eigenpairs of samples^T samples, by randomised subspace iteration (Halko, Martinsson
// and Tropp 2011). Fewer than `count` come back if the samples span fewer dimensions.
Eigenpairs PrincipalAxes(const MatrixView& samples, int count, Random random);

// The factor U of a = U^T U, for a large symmetric positive definite `a`. It works by blocks, so
// that nearly all of the arithmetic is in large products.
class Cholesky {
 public:
  explicit Cholesky(Matrix a);

  // rows U^-1. Rows whose covariance is `a` come out with the identity as theirs.
  Matrix Whiten(Matrix rows) const;
  // rows U^-T: the axes that do to plain rows what `rows` do to whitened ones.
  Matrix UnwhitenAxes(Matrix rows) const;
  // rows a^-1.
  Matrix Solve(Matrix rows) const { return UnwhitenAxes(Whiten(std::move(rows))); }

 private:
  // U above the diagonal blocks, and the inverses of those blocks.
  Matrix upper_;
  std::vector<Matrix> inverses_;
};

}  // namespace whatsit
