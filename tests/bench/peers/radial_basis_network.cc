#include "tests/bench/peers/radial_basis_network.h"

#include <cmath>
#include <utility>

#include "core/math/decompositions.h"

namespace whatsit::bench {

RadialBasisNetwork::RadialBasisNetwork(Matrix views, std::span<const Viewpoint> viewpoints)
    : centres_(std::move(views)), mean_(MeanRow(centres_)) {
  constexpr float kRidge = 1e-4F;
  const int count = centres_.rows();
  // The mean squared distance between two views.
  squared_width_ = 2 * SquaredDistances(mean_).mean();

  Matrix activations(count, count);
  Matrix targets(count, centres_.cols() + 2);
  for (int i = 0; i < count; ++i) {
    activations.row(i) = Activations(centres_.row(i));
    const float angle = Radians(*viewpoints[i].angle_degrees);
    targets.row(i) << centres_.row(i) - mean_, std::cos(angle), std::sin(angle);
  }
  activations.diagonal().array() += kRidge;
  weights_ = Cholesky(std::move(activations)).Solve(targets.transpose()).transpose();
}

RadialBasisNetwork::Output RadialBasisNetwork::Evaluate(const Vector& point) const {
  const Vector outputs = Activations(point) * weights_;
  const int size = point.size();
  return {WrapDegrees(Degrees(std::atan2(outputs[size + 1], outputs[size]))),
          (mean_ + outputs.head(size) - point).squaredNorm()};
}

Vector RadialBasisNetwork::SquaredDistances(const Vector& point) const {
  return (centres_.rowwise() - point).rowwise().squaredNorm();
}

// The floor keeps products with far units from becoming denormal, and slow.
Vector RadialBasisNetwork::Activations(const Vector& point) const {
  return (-SquaredDistances(point).array() / squared_width_).max(-30).exp();
}

}  // namespace whatsit::bench
