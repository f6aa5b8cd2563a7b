#pragma once

#include <optional>
#include <span>

#include "core/features/relief.h"
#include "core/math/quantised_matrix.h"

namespace whatsit {

// How far a picture's depth is from an object's. Each is zero where it cannot be told.
struct ReliefError {
  // The least ShapeDistance.
  float shape = 0;
  // The logarithm of how many times larger or smaller the picture's object is: the root mean square
  // over its two axes, and the part that both share. What is hidden, foreshortened or cut off is
  // usually so along one axis only, but that makes nothing much longer, so such an excess counts
  // too.
  float size = 0;
  float scale = 0;
};

// The depth of one object's taught views. Immutable; safe to share.
struct Reliefs {
  // By view.
  static Reliefs Of(std::span<const std::optional<Relief>> views);

  bool empty() const { return shapes.rows() == 0; }
  std::optional<Relief> ReliefOf(int view) const;

  // Against the few views that look most alike, by `view_cosines`, since the object's other sides
  // say nothing of this one. Absent if none of those has depth.
  std::optional<ReliefError> Compare(const Relief& seen, Vector view_cosines) const;

  // One row per view, of zeros if it has no depth. No rows if none has.
  QuantisedMatrix shapes;
  Matrix spreads_metres;
};

}  // namespace whatsit
