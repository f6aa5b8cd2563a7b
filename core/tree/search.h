#pragma once

#include <vector>

#include "core/math/quantised_matrix.h"
#include "core/tree/grouping.h"

namespace whatsit {

// A way through two levels of the tree.
struct Descent {
  int group = 0;  // A node.
  int member = 0;
  float group_score = 0;
  float member_score = 0;

  // A hinge loss fixes only the differences between siblings, but Pegasos keeps their sum at zero,
  // so scores under different groups can be compared.
  float score() const { return group_score + member_score; }
};

// Beam search: expands the `width` best groups, and returns the `width` best of their members, best
// first. Width 1 is the paper's greedy rule (Lai et al. 2011, Eq. 1 to 3); a width of at least the
// number of members is exhaustive. `weights` has a row per node.
std::vector<Descent> Descend(const Grouping& nodes, const QuantisedMatrix& weights, const Vector& x,
                             int width);

}  // namespace whatsit
