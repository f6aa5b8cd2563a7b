#include "core/features/embedder.h"

#include <algorithm>
#include <utility>

namespace whatsit {

Embedder::Embedder(QuantisedMatrix axes, Vector offsets)
    : axes_(std::move(axes)), offsets_(std::move(offsets)) {}

Embedding Embedder::Embed(const Vector& description) const {
  const Vector outputs = axes_.Dots(description) + offsets_;
  return {.identity = outputs.head(kIdentitySize).normalized(),
          .kind = outputs.segment(kIdentitySize, kKindSize).normalized(),
          .damage = std::clamp(outputs[kOutputs - 1], 0.F, 1.F)};
}

}  // namespace whatsit
