#pragma once

#include <memory>
#include <span>

#include "core/model/fit.h"

// Appearance matching as in Nayar, Nene and Murase 1996; docs/pose.md lists the departures.

namespace whatsit {

// FitModel for Method::kEigenspace, which has checked the set and the options. It loads each view
// twice, and holds the pixels of one batch of views at a time.
absl::StatusOr<FittedModel> FitEigenspaceModel(const TrainingSet& set, const FitOptions& options,
                                               const FitObserver& observer);

// From the chunks that follow the header. DataLoss if they do not make a model.
absl::StatusOr<std::shared_ptr<const Model>> LoadEigenspaceModel(std::span<const Chunk> chunks);

}  // namespace whatsit
