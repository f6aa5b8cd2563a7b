// TreeModel::Search: core/search finds the places, and the model says what is at each.

#include <algorithm>

#include "core/model/tree_model.h"
#include "core/search/clutter_search.h"

namespace whatsit {
namespace {

// The search knows more than the model did of whether the first candidate is there.
void Reweigh(Recognition& recognition, float confidence) {
  float unclaimed = 1 - confidence;
  for (Candidate& candidate : std::span(recognition.candidates).subspan(1)) {
    candidate.confidence = std::min({candidate.confidence, confidence, unclaimed});
    unclaimed -= candidate.confidence;
  }
  recognition.candidates.front().confidence = confidence;
  recognition.category_confidence = confidence;
}

}  // namespace

absl::StatusOr<std::vector<Recognition>> TreeModel::Search(const Frame& frame,
                                                           const RecognizeOptions& options) const {
  // Lai's method keeps no sketches.
  if (parts_.space->lai) return Model::Search(frame, options);
  std::vector<Look> looks;
  const auto judge = [&](const Cutout& cutout) {
    const Look& look = looks.emplace_back(LookAt(cutout, std::max(1, options.max_candidates), 1));
    const Hypothesis& best = look.ranked.front();
    return Verdict{&(*parts_.objects[best.object]->appearances[kFast].sketches)[best.view],
                   look.confidence, best.evidence.view_cosine - best.evidence.spacing_cosine};
  };
  std::vector<Recognition> found;
  for (const Discovery& discovery :
       SearchClutter(frame.rgb, search_index_.For(parts_.objects), judge, options.min_confidence)) {
    // Whether to name it has been decided.
    Recognition& recognition =
        found.emplace_back(Answer(looks[discovery.verdict], {.min_confidence = 0}));
    Reweigh(recognition, discovery.confidence);
    recognition.box = discovery.box;
    recognition.mask = discovery.mask;
  }
  return found;
}

}  // namespace whatsit
