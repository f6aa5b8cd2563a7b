#pragma once

#include <span>

#include "core/base/angles.h"
#include "core/math/matrix.h"

namespace whatsit::bench {

// The other search of Nayar et al. 1996, section 4: one object's three-layer network, from a point
// to its angle, with no spline and no resampling. It has a Gaussian unit at every view, where the
// paper prunes the units by a wavelet transform. It also reproduces its input, which succeeds only
// near the object's own views, and so tells whose network to believe.
class RadialBasisNetwork {
 public:
  struct Output {
    float angle_degrees = 0;
    // The squared distance between the input and its reproduction.
    float error = 0;
  };

  // A row for each of two or more different views, which all have an angle.
  RadialBasisNetwork(Matrix views, std::span<const Viewpoint> viewpoints);

  Output Evaluate(const Vector& point) const;

 private:
  Vector SquaredDistances(const Vector& point) const;
  Vector Activations(const Vector& point) const;

  Matrix centres_;
  Vector mean_;
  float squared_width_ = 0;
  // A row for each unit: the point less the mean, then the angle's cosine and sine.
  Matrix weights_;
};

}  // namespace whatsit::bench
