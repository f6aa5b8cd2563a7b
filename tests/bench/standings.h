#pragma once

#include <string>
#include <vector>

#include "tests/bench/contest.h"

namespace whatsit::bench {

// How whatsit and DINOv2 did on one set of questions.
struct Standing {
  std::string name;
  // The key of the accuracy that counts, and how many questions that is over.
  std::string measure;
  int cases = 0;
  Showing plain;
  Showing with_backbone;
  // The first is one at 224 px.
  std::vector<Showing> peers;
};

// A table of all the contenders' scores.
std::string StandingText(const Standing& standing);

// whatsit against the best peer and the goals, and each contender's mean accuracy.
std::string SummaryText(const std::vector<Standing>& standings);

}  // namespace whatsit::bench
