#pragma once

#include <vector>

#include "core/survey/resolve.h"
#include "core/survey/survey.h"

// The two things that a survey asks of a model. Both first check whether it was cancelled.

namespace whatsit {

// The outline must be large enough to judge (kMinRegionSide).
absl::StatusOr<Find> RecogniseOutline(const Model& model, const Frame& frame, Outline outline,
                                      const SurveyOptions& options);

// Model::Search, with the roll that the frame's `up` tells undone.
absl::StatusOr<std::vector<Find>> SearchUpright(const Model& model, const Frame& frame,
                                                const SurveyOptions& options);

}  // namespace whatsit
