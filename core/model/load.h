#pragma once

#include <memory>
#include <span>

#include "core/model/model.h"

namespace whatsit {

class Backbone;

// The model whose ToChunks gave these chunks, in this order; it gives exactly the same answers.
// DataLoss if one is damaged or missing; FailedPrecondition if the format is newer than this
// library, or the model was trained with a backbone and `backbone` is not that one.
// Objects that `base` has too are shared with it in memory.
absl::StatusOr<std::shared_ptr<const Model>> LoadModel(
    std::span<const Chunk> chunks, const Model* base = nullptr,
    std::shared_ptr<const Backbone> backbone = nullptr);

}  // namespace whatsit
