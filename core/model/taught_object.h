#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/manifold/pose_manifold.h"
#include "core/model/appearance.h"
#include "core/model/training_set.h"
#include "core/tree/layout.h"

namespace whatsit {

// All that a model keeps of one taught view.
struct ViewFeatures {
  static ViewFeatures Of(const Crop& crop, Embedding embedding, bool lai);

  Embedding embedding;
  // For Lai's method the first is unused and the second empty.
  Sketch sketch{};
  Vector pose;
};

// All that a model knows of one object. It depends on no other object, so versions share it.
struct TaughtObject {
  // Has no branch weights yet. `views` are those of `source`, in order.
  static TaughtObject Make(const TrainingObject& source, std::span<const ViewFeatures> views);

  int view_count() const { return static_cast<int>(view_ids.size()); }
  Embedding EmbeddingOf(int view) const {
    return {appearance.identities.Row(view), kinds.Row(view)};
  }
  ViewFeatures FeaturesOf(int view) const;

  std::string id;
  // By view.
  std::vector<std::string> view_ids;
  std::vector<Viewpoint> viewpoints;
  QuantisedMatrix kinds;

  Appearance appearance;
  // The view and pose levels of the tree, and their classifiers.
  BranchLayout branch;
  QuantisedMatrix branch_weights;
  // Absent for Lai's method, which answers with the angle of a leaf.
  std::optional<PoseManifold> manifold;
};

// A finished object, with what every version that shares it would otherwise compute again.
struct SealedObject : TaughtObject {
  SealedObject(TaughtObject object, std::string chunk_checksum);

  std::string checksum;
  Vector mean_kind;
};

using SharedObject = std::shared_ptr<const SealedObject>;

}  // namespace whatsit
