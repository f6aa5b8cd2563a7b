#pragma once

#include "core/model/fit.h"

namespace whatsit {

// FitModel for Method::kTree and Method::kLai, which has checked the set and the options.
absl::StatusOr<FittedModel> FitTreeModel(const TrainingSet& set, const FitOptions& options,
                                         const FitObserver& observer);

}  // namespace whatsit
