#pragma once

#include "core/base/random.h"
#include "core/image/crop.h"
#include "core/math/matrix.h"

// The appearance vectors and eigenspaces of Nayar, Nene and Murase 1996, sections 2 and 3.

namespace whatsit {

inline constexpr int kBands = 3;
inline constexpr int kAppearanceSide = 128;
inline constexpr int kAppearancePixels = kAppearanceSide * kAppearanceSide;
inline constexpr int kEigenspaceDimensions = 30;

// The object on black, normalised in scale: a row of kAppearancePixels for each colour band. The
// rows together have unit energy, which removes the light's intensity and keeps the colour. A black
// picture stays zero.
Matrix NormaliseAppearance(const Cutout& cutout);

// The subspace that holds most of the variation of one band.
struct Eigenspace {
  struct Projection {
    // kEigenspaceDimensions of them; zero beyond the last axis.
    Vector coordinates;
    // The squared distance from the subspace.
    float residual = 0;
  };

  Projection Project(const Vector& band) const;

  Vector mean;
  // Orthonormal rows: kEigenspaceDimensions, or as many as the samples span.
  Matrix axes;
};

// Principal components of a stream of samples, in memory that does not grow with their number. Each
// batch is merged with the leading components of those before it (Ross, Lim, Lin and Yang 2008).
class EigenspaceLearner {
 public:
  // The number of rows for which Add takes least time per row.
  static constexpr int kBatchSize = 96;

  // At least one row, and always the same number of columns.
  void Add(const MatrixView& samples, Random random);

  // After at least one Add.
  Eigenspace Finish() const;

 private:
  int count_ = 0;
  Vector mean_;
  Vector deviations_;  // The root of the scatter along each axis.
  Matrix axes_;
};

}  // namespace whatsit
