#pragma once

#include <string>

#include "tests/bench/catalogue.h"

// Answering with the labels of the nearest taught view, in Euclidean distance.

namespace whatsit::bench {

// By exhaustive search.
Classifier NearestNeighbour(const Catalogue& taught);

// The same, among the views of one instance.
PoseReader NearestPose(const Catalogue& taught);

// How FLANN searches (Muja and Lowe 2009).
struct FlannSetting {
  // The one that finds 95% of the true neighbours of held-out views with the fewest checks.
  static FlannSetting Tune(const Holdout& holdout);

  std::string Text() const;

  // Or else four randomised k-d trees.
  bool k_means_tree = false;
  int checks = 0;
};

Classifier Flann(const Catalogue& taught, FlannSetting setting);

}  // namespace whatsit::bench
