#pragma once

#include "core/math/quantised_matrix.h"

namespace whatsit {

inline constexpr int kIdentitySize = 384;
inline constexpr int kKindSize = 64;

// A picture of an object, in few numbers.
struct Embedding {
  // Of unit length. Close for pictures of one instance, whatever the light, framing or background.
  Vector identity;
  // Of unit length. Close for pictures of one category; it is mostly shape.
  Vector kind;
  // From 0 to 1: how far clutter, occlusion and the like seem to have moved `identity`.
  float damage = 0;
};

// An affine map from descriptions to embeddings. Immutable; safe to share.
class Embedder {
 public:
  // The rows of `axes` give identity, kind and damage, in that order.
  static constexpr int kOutputs = kIdentitySize + kKindSize + 1;

  // `axes` has kOutputs rows, and `offsets` as many numbers.
  Embedder(QuantisedMatrix axes, Vector offsets);

  const QuantisedMatrix& axes() const { return axes_; }
  const Vector& offsets() const { return offsets_; }

  Embedding Embed(const Vector& description) const;

 private:
  QuantisedMatrix axes_;
  Vector offsets_;
};

}  // namespace whatsit
