#pragma once

#include <optional>
#include <vector>

#include "core/features/embedder.h"

namespace whatsit {

// The steps of the cascade. Both go through the same tree, rescoring and calibration.
enum Tier {
  kFast,   // The kernel descriptors.
  kFused,  // Those and a backbone's vector, side by side, so its embeddings are twice as long.
};

inline int IdentitySize(int tier) { return (tier + 1) * kIdentitySize; }
inline int KindSize(int tier) { return (tier + 1) * kKindSize; }

// What the tree's classifiers see: the identity and the kind of the kernel descriptors, a constant
// for their bias, and then those of the backbone, which are zero in the fast tier.
inline int TreeInputSize(int tier_count) { return tier_count * (kIdentitySize + kKindSize) + 1; }
Vector TreeInput(const Embedding& embedding, int tier_count = 1);

// From what is measured of a picture to its embedding in each tier.
struct Embedders {
  int tier_count() const { return learned ? 2 : 1; }

  // By tier. `learned_vector` is a backbone's; if it is empty, only the fast tier comes back.
  std::vector<Embedding> Embed(const Vector& description, const Vector& learned_vector) const;
  // Needs `learned`.
  Embedding Fuse(const Embedding& fast_embedding, const Vector& learned_vector) const;

  Embedder fast;
  std::optional<Embedder> learned;
};

}  // namespace whatsit
