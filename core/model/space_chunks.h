#pragma once

#include <memory>

#include "core/model/chunk.h"
#include "core/model/feature_space.h"

// The stored form of a FeatureSpace.

namespace whatsit {

Chunk CodebooksChunk(const Describer& describer);
Chunk EmbeddersChunk(const FeatureSpace& space);

// FailedPrecondition if it needs a backbone and `backbone` is not that one; otherwise DataLoss.
absl::StatusOr<std::shared_ptr<const FeatureSpace>> ReadFeatureSpace(
    const Chunk& codebooks, const Chunk& embedders, std::shared_ptr<const Backbone> backbone);

}  // namespace whatsit
