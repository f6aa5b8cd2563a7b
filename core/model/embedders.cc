#include "core/model/embedders.h"

#include <cmath>

namespace whatsit {
namespace {

// The backbone's share of a fused cosine. It knows kinds of things better than it tells two apart.
constexpr float kLearnedIdentityShare = 0.45F;
constexpr float kLearnedKindShare = 0.8F;

Vector Join(const Vector& fast, const Vector& learned, float learned_share) {
  Vector joined(fast.size() + learned.size());
  joined << std::sqrt(1 - learned_share) * fast, std::sqrt(learned_share) * learned;
  return joined;
}

}  // namespace

Vector TreeInput(const Embedding& embedding, int tier_count) {
  constexpr float kBias = 0.5F;
  const auto& [identity, kind, damage] = embedding;
  Vector input = Vector::Zero(TreeInputSize(tier_count));
  input.head(identity.size() + kind.size() + 1) << identity.head(kIdentitySize),
      kind.head(kKindSize), kBias, identity.tail(identity.size() - kIdentitySize),
      kind.tail(kind.size() - kKindSize);
  return input;
}

std::vector<Embedding> Embedders::Embed(const Vector& description,
                                        const Vector& learned_vector) const {
  std::vector<Embedding> embeddings = {fast.Embed(description)};
  if (learned_vector.size() > 0) embeddings.push_back(Fuse(embeddings[kFast], learned_vector));
  return embeddings;
}

Embedding Embedders::Fuse(const Embedding& fast_embedding, const Vector& learned_vector) const {
  const Embedding other = learned.value().Embed(learned_vector);
  return {Join(fast_embedding.identity, other.identity, kLearnedIdentityShare),
          Join(fast_embedding.kind, other.kind, kLearnedKindShare), fast_embedding.damage};
}

}  // namespace whatsit
