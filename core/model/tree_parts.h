#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/model/chunk.h"
#include "core/model/feature_space.h"
#include "core/model/taught_object.h"

namespace whatsit {

// What the tree's classifiers see: identity, kind, and a constant for their bias.
inline constexpr int kTreeInputSize = kIdentitySize + kKindSize + 1;

inline Vector TreeInput(const Embedding& embedding) {
  constexpr float kBias = 0.5F;
  Vector input(kTreeInputSize);
  input << embedding.identity, embedding.kind, kBias;
  return input;
}

struct Census {
  int objects = 0;
  int views = 0;
};

// What a tree model learns and stores. Cheap to copy.
struct TreeParts {
  // From the chunks that follow the header; DataLoss if they do not make a model. What `base`,
  // which may be null, has too is shared with it.
  static absl::StatusOr<TreeParts> FromChunks(std::span<const Chunk> chunks, const TreeParts* base);
  // Without the header. Objects that `base` has too come with their checksums only.
  std::vector<Chunk> ToChunks(const TreeParts* base) const;

  std::shared_ptr<const FeatureSpace> space;
  Calibration calibration;
  // What those two were learned from, and what warm updates have changed since.
  Census fitted;
  Census changed;

  // By object. An empty category: it stands alone.
  std::vector<SharedObject> objects;
  std::vector<std::string> categories;
  // The classifiers of Grouping(NumberCategories(categories)).
  QuantisedMatrix trunk_weights;
  // Whether the first candidate is the end of the paper's greedy descent, whatever rescoring says.
  bool greedy = false;
};

SharedObject Seal(TaughtObject object);

}  // namespace whatsit
