#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tests/bench/benchmark.h"
#include "tests/bench/splits.h"

namespace whatsit::bench {

// What one of `whatsit eval`'s measures should reach.
struct Goal {
  std::string key;
  double bound = 0;
  bool at_most = false;
};

inline Goal AtLeast(const std::string& key, double bound) { return {key, bound, false}; }
inline Goal AtMost(const std::string& key, double bound) { return {key, bound, true}; }

// One row of a table of accuracy: teach, train and evaluate, through the CLI.
struct Trial {
  std::string split;    // "coil-100/open"
  std::string variant;  // Empty, or what sets this apart from the split as it is: "3-objects".
  std::vector<Goal> goals;
  // The splits to use in place of the one that is read. Their scores are averaged.
  std::function<std::vector<Split>(Split)> derive;
  std::string method = "tree";

  std::string Name() const { return variant.empty() ? split : split + "/" + variant; }
};

std::vector<std::string> NamesOf(const std::vector<Trial>& trials);

// Runs the wanted trials whose sets are there, and publishes their measures, the goals missed and a
// figure. Missing a goal is no failure. Neighbours that teach the same share one training.
absl::Status RunTrials(Context& context, const std::vector<Trial>& trials);

}  // namespace whatsit::bench
