#pragma once

#include <optional>
#include <vector>

#include "core/math/matrix.h"

namespace whatsit {

// The closest of many points, by binary search in their sorted coordinates (Nayar et al. 1996,
// section 4). It is fastest when the first coordinates vary most. Immutable; safe to share.
class SortedSearch {
 public:
  struct Neighbour {
    int row = 0;
    float squared_distance = 0;
  };

  explicit SortedSearch(Matrix points);

  const Matrix& points() const { return points_; }

  // The closest point, exactly, unless it is farther than `epsilon`.
  std::optional<Neighbour> Closest(const Vector& query, float epsilon) const;

 private:
  Matrix points_;
  // For each of the leading coordinates, the rows in its ascending order.
  std::vector<std::vector<int>> orders_;
};

}  // namespace whatsit
