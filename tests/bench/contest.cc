#include "tests/bench/contest.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <map>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "tests/bench/exam.h"

namespace whatsit::bench {

double ThreadMilliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e3 * now.tv_sec + 1e-6 * now.tv_nsec;
}

Scores ScoresOfTimes(const std::vector<double>& milliseconds) {
  const double total = std::reduce(milliseconds.begin(), milliseconds.end());
  return {{kMeanMilliseconds, total / milliseconds.size()},
          {kWorstMilliseconds, std::ranges::max(milliseconds)}};
}

absl::StatusOr<Scores> AskModel(const Model& model, const std::vector<Entry>& taught,
                                const std::vector<Question>& questions) {
  std::map<std::string, std::string> categories;
  for (const Entry& view : taught) categories[view.instance] = view.category;
  std::vector<Outcome> outcomes(questions.size());
  std::vector<double> milliseconds(questions.size());
  std::atomic<int> with_backbone = 0;
  RETURN_IF_ERROR(TryParallelFor(questions.size(), [&](int i) -> absl::Status {
    const double start = ThreadMilliseconds();
    ASSIGN_OR_RETURN(const Recognition result, model.Recognize(questions[i].sighting, {}));
    milliseconds[i] = ThreadMilliseconds() - start;
    with_backbone += result.used_backbone;
    const Candidate& first = result.candidates.front();
    outcomes[i] = {questions[i].truth,
                   {.instance = first.object_id,
                    .category = categories.at(first.object_id),
                    .confidence = first.confidence,
                    .instance_named = result.instance_known,
                    .category_named = result.category_known}};
    if (first.pose) outcomes[i].answer.angle_degrees = first.pose->angle_degrees;
    return absl::OkStatus();
  }));
  Scores scores = ScoresOf(outcomes);
  scores.merge(ScoresOfTimes(milliseconds));
  scores[kBackboneShare] = static_cast<double>(with_backbone) / questions.size();
  return scores;
}

}  // namespace whatsit::bench
