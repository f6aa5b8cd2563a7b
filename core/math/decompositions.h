#pragma once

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

// The x of a x = b, for a symmetric positive definite `a`.
Matrix SolvePositiveDefinite(Matrix a, Matrix b);

}  // namespace whatsit
