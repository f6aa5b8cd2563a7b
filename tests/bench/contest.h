#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/model.h"
#include "core/report/outcome.h"
#include "tests/bench/product.h"

// Asking several contenders the same questions, and timing each answer.

namespace whatsit::bench {

struct Question {
  Sighting sighting;
  Truth truth;
};

// Keys that a contender's scores have besides the measures of core/report.
inline constexpr char kMeanMilliseconds[] = "mean_milliseconds";
inline constexpr char kWorstMilliseconds[] = "worst_milliseconds";
inline constexpr char kBackboneShare[] = "backbone_share";

struct Showing {
  std::string contender;
  Scores scores;
};

// The calling thread's processor time so far, which other work on the machine does not add to.
double ThreadMilliseconds();

// The mean and the worst of at least one time.
Scores ScoresOfTimes(const std::vector<double>& milliseconds);

// Recognises at the default confidence. `taught` are the model's views.
absl::StatusOr<Scores> AskModel(const Model& model, const std::vector<Entry>& taught,
                                const std::vector<Question>& questions);

}  // namespace whatsit::bench
