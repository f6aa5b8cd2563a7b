#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/base/angles.h"
#include "core/math/quantised_matrix.h"

namespace whatsit {

struct ManifoldAngle {
  float degrees = 0;  // In [0, 360).
  // The standard deviation about `degrees`, given that none of the alternatives is the truth.
  float stddev_degrees = 0;
  // Other angles from which the object looks the same, most likely first.
  std::vector<float> alternatives_degrees;
  // False if the angle is no more than a guess, as when the query shows a side that was not taught.
  bool trusted = false;
};

struct ManifoldMatch {
  // The row of the taught view that is most like the query.
  int view = 0;
  // The cosine between the query and the closest point, which may be a view without an angle.
  float similarity = 0;
  // Absent if no view has an angle.
  std::optional<ManifoldAngle> angle;
  // The taught elevation nearest to the closest point; absent if no view has one.
  std::optional<float> elevation_degrees;
};

// A smooth curve or surface through one object's views in feature space, parameterised by viewpoint
// (Nayar et al. 1996, section 2; docs/pose.md). Immutable; safe to share.
class PoseManifold {
 public:
  // `features` has one row of unit length for each of `viewpoints`, and at least one. Viewpoints
  // may be uneven, partial, repeated or unknown. Equal arguments give equal answers, so they are
  // all that needs to be stored.
  PoseManifold(QuantisedMatrix features, std::vector<Viewpoint> viewpoints);

  const QuantisedMatrix& features() const { return features_; }
  const std::vector<Viewpoint>& viewpoints() const { return viewpoints_; }

  // `query` has unit length and as many columns as the features.
  ManifoldMatch Match(const Vector& query) const;

  // For readings of one picture, such as at several rolls of the camera: the match of the first,
  // unless another lies clearly closer to the manifold.
  ManifoldMatch MatchBest(std::span<const Vector> readings) const;

 private:
  class Surface;

  QuantisedMatrix features_;
  std::vector<Viewpoint> viewpoints_;
  std::shared_ptr<const Surface> surface_;
};

}  // namespace whatsit
