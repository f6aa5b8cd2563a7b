#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/manifold/pose_manifold.h"
#include "core/model/appearance.h"
#include "core/model/embedders.h"
#include "core/model/reliefs.h"
#include "core/model/training_set.h"
#include "core/scene/extent.h"
#include "core/tree/layout.h"

namespace whatsit {

// What is measured of a taught view without anything that a model has learned.
struct ViewMeasures {
  // `crop` is that of `cutout`.
  static ViewMeasures Of(const Cutout& cutout, const Crop& crop, const Viewpoint& viewpoint,
                         bool lai);

  // For Lai's method the first is unused and the second empty.
  Sketch sketch{};
  Vector pose;
  std::optional<Relief> relief;
  std::optional<ViewSpans> spans;
};

// All that a model keeps of one taught view.
struct ViewFeatures : ViewMeasures {
  std::vector<Embedding> embeddings;  // By tier.
};

// All that a model knows of one object. It depends on no other object, so versions share it.
struct TaughtObject {
  // Has no branch weights yet. `views` are those of `source`, in order.
  static TaughtObject Make(const TrainingObject& source, std::span<const ViewFeatures> views);

  int view_count() const { return static_cast<int>(view_ids.size()); }
  ViewFeatures FeaturesOf(int view) const;
  // `view_spans` are by view.
  void SetSpans(std::vector<std::optional<ViewSpans>> view_spans);

  std::string id;
  // By view.
  std::vector<std::string> view_ids;
  std::vector<Viewpoint> viewpoints;

  std::vector<Appearance> appearances;  // By tier.
  Reliefs reliefs;
  // By view, and the ObjectExtent that follows. Empty and absent if no view has any.
  std::vector<std::optional<ViewSpans>> spans;
  std::optional<cv::Point3f> extent_metres;
  // The view and pose levels of the tree, and their classifiers.
  BranchLayout branch;
  QuantisedMatrix branch_weights;
  // Absent for Lai's method, which answers with the angle of a leaf.
  std::optional<PoseManifold> manifold;
};

// A finished object, with the checksum of its chunk.
struct SealedObject : TaughtObject {
  std::string checksum;
};

using SharedObject = std::shared_ptr<const SealedObject>;

}  // namespace whatsit
