#pragma once

#include "core/model/fit.h"

// Warm training: a new model from an old one, at a cost that follows what has changed.
//
// In both calls `set` lists every object that the new model is to have, with its present category.
// An object of the parent whose views have not changed may be listed with no views. A view of the
// parent, known by its object's id and its own, is not loaded again, unless it has depth and
// its viewpoint has changed.

namespace whatsit {

enum class UpdatePlan {
  kWarm,
  // The objects have outgrown the parent's feature space. UpdateModel serves for now, and FitModel
  // should follow.
  kWarmThenRefit,
  // Call FitModel: the parent has another method or backbone or cannot be updated, or little of it
  // would be of use.
  kRefit,
};

UpdatePlan PlanUpdate(const Model& parent, const TrainingSet& set, const FitOptions& options);

// Keeps the parent's feature space and calibration, and shares its unchanged objects in memory and
// in its chunks. The tree starts from the parent's weights, and a new node from a sibling's (Lai et
// al. 2011, section 2.2). The advice concerns the objects that changed. Fails as FitModel does, and
// with FailedPrecondition if the parent has another method or backbone, or is an eigenspace model.
absl::StatusOr<FittedModel> UpdateModel(const Model& parent, const TrainingSet& set,
                                        const FitOptions& options,
                                        const FitObserver& observer = {});

}  // namespace whatsit
