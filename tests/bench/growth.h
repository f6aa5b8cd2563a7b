#pragma once

#include <string>

#include "core/report/chart.h"
#include "tests/bench/catalogue.h"

// Lai's experiments on adding objects (section 2.2): SGD alone, on the features that `model` has of
// its objects, from zero and from the weights of a tree that lacks the last objects.

namespace whatsit::bench {

struct Experiment {
  Chart figure;
  std::string table;
};

// Figure 2: Eq. 9 over all views against time, after adding `added` objects.
Experiment Convergence(const TreeParts& model, int added);

// Figure 3: instance accuracy on `asked`, over five rounds that each add a thirtieth of the
// objects.
Experiment Rounds(const TreeParts& model, const Catalogue& asked);

}  // namespace whatsit::bench
