#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/model/chunk.h"
#include "core/model/feature_space.h"
#include "core/model/taught_object.h"

namespace whatsit {

struct Census {
  int objects = 0;
  int views = 0;
};

// What a tree model learns and stores. Cheap to copy.
struct TreeParts {
  // From the chunks that follow the header; DataLoss if they do not make a model. What `base`,
  // which may be null, has too is shared with it. FailedPrecondition if it needs another backbone.
  static absl::StatusOr<TreeParts> FromChunks(std::span<const Chunk> chunks, const TreeParts* base,
                                              std::shared_ptr<const Backbone> backbone);
  // Without the header. Objects that `base` has too come with their checksums only.
  std::vector<Chunk> ToChunks(const TreeParts* base) const;

  std::shared_ptr<const FeatureSpace> space;
  std::vector<Calibrations> calibrations;  // By tier.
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

}  // namespace whatsit
