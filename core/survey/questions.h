#pragma once

#include <vector>

#include "core/survey/resolve.h"
#include "core/survey/survey.h"

// What a survey asks of a model. Each first checks whether it was cancelled.

namespace whatsit {

// The outline must be large enough to judge (kMinRegionSide).
absl::StatusOr<Find> RecogniseOutline(const Model& model, const Frame& frame, Outline outline,
                                      const SurveyOptions& options);

// The same for a blob on a backdrop, whose outline lacks the parts that have the backdrop's colour.
absl::StatusOr<Find> RecogniseBlob(const Model& model, const Frame& frame, Outline outline,
                                   const SurveyOptions& options);

// Model::Search, with the roll that the frame's `up` tells undone, and without what its depth
// refutes.
absl::StatusOr<std::vector<Find>> SearchUpright(const Model& model, const Frame& frame,
                                                const SurveyOptions& options);

}  // namespace whatsit
