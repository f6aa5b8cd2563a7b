#pragma once

#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/tally.h"
#include "client/cpp/client.h"
#include "core/report/measures.h"

namespace whatsit::cli {

// One model's answers to labelled pictures, beside the truth.
struct Evaluation {
  int model_version = 0;
  std::vector<Outcome> outcomes;
  // The picture of each outcome. Empty for a video's frame.
  std::vector<std::string> images;

  // These are for scenes alone.
  int scene_count = 0;
  int answer_count = 0;
  std::vector<Measure> scene_measures;
};

// An input that lacks its truth fails in `tally`.
absl::StatusOr<Evaluation> Evaluate(const client::Client& client, std::vector<Input> inputs,
                                    const EvalOptions& options, Console& console, Tally& tally);

}  // namespace whatsit::cli
