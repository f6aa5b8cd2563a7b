#pragma once

#include <vector>

#include "absl/types/span.h"
#include "core/report/measures.h"
#include "core/report/outcome.h"

namespace whatsit {

// An object that a scene really holds.
struct LabelledBox {
  cv::Rect box;
  Truth truth;
};

// Scores what was found in scenes. A labelled object and an answer match if their boxes'
// intersection over union is at least 0.5. Each matches once at most, the closest pairs first.
class SceneScore {
 public:
  void AddScene(absl::Span<const LabelledBox> objects, absl::Span<const Answer> answers);

  // One for each labelled object, in order. One that was missed has its own box and no candidate.
  const std::vector<Outcome>& outcomes() const { return outcomes_; }
  int answer_count() const { return answer_count_; }

  // What the outcomes do not tell. A measure with no cases is left out.
  //   box_recall       labelled objects that are matched
  //   box_precision    answers that are matched
  //   box_f1           their harmonic mean
  //   name_precision   answers with an instance's name that match an object of that instance; those
  //                    on an object whose instance is not given do not count
  std::vector<Measure> Measures() const;

 private:
  std::vector<Outcome> outcomes_;
  int answer_count_ = 0;
  int match_count_ = 0;
  int name_count_ = 0;
  int right_name_count_ = 0;
};

}  // namespace whatsit
