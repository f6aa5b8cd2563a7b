#pragma once

#include <string>
#include <vector>

#include "core/model/model.h"
#include "core/model/training_set.h"
#include "core/report/outcome.h"
#include "tests/bench/product.h"
#include "tests/bench/splits.h"

// Teaching and asking in the benchmark's own process, through the core alone.

namespace whatsit::bench {

// Two sets of views of the same objects, in the same order.
struct Exam {
  std::string name;
  TrainingSet taught;
  TrainingSet asked;
};

// Views that read their files whenever they are loaded.
TrainingSet ToTrainingSet(const std::vector<Entry>& views);

// Leaves out strangers.
Exam ToExam(std::string name, const Split& split);

// In the shape of Lai's experiments: objects with masks, taught from 48 angles at each of the
// elevations 30 and 60, and asked from 24 others at 45. They take turns at the categories.
Exam RenderedExam(int object_count, int category_count);

// The same views, decoded from PNG bytes in memory whenever they are loaded, as in the server.
absl::StatusOr<TrainingSet> HoldInMemory(TrainingSet set);

// The first candidate for every asked view.
absl::StatusOr<std::vector<Outcome>> Examine(const Model& model, const Exam& exam);

// The measures of core/report.
Scores ScoresOf(const std::vector<Outcome>& outcomes);

}  // namespace whatsit::bench
