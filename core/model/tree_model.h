#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/features/describer.h"
#include "core/manifold/pose_manifold.h"
#include "core/model/gallery.h"
#include "core/model/model.h"
#include "core/tree/layout.h"

namespace whatsit {

// What the tree's classifiers see: identity, kind, and a constant for their bias.
inline constexpr int kTreeInputSize = kIdentitySize + kKindSize + 1;
Vector TreeInput(const Embedding& embedding);

// All that a model knows of one object. It depends on no other object.
struct TaughtObject {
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

// The Object-Pose Tree with what surrounds it: Method::kTree and Method::kLai.
//
//   picture -> crop -> description -> embedding -> tree search -> rescoring -> confidence, angle
class TreeModel final : public Model {
 public:
  struct Parts {
    Describer describer;
    Embedder embedder;
    Decoys decoys;
    Calibration calibration;
    // Whether the first candidate is the end of the paper's greedy descent, whatever rescoring
    // says.
    bool greedy = false;
    // By object. An empty category name: it stands alone.
    std::vector<TaughtObject> objects;
    std::vector<std::string> categories;
    // The classifiers of Grouping(NumberCategories(categories)).
    QuantisedMatrix trunk_weights;
  };

  // The sizes of the parts must agree.
  explicit TreeModel(Parts parts);
  TreeModel(const TreeModel&) = delete;
  TreeModel& operator=(const TreeModel&) = delete;

  // From the chunks that follow the header. DataLoss if they do not make a model.
  static absl::StatusOr<std::shared_ptr<const Model>> Load(std::span<const Chunk> chunks);

  absl::StatusOr<Recognition> Recognize(const Sighting& sighting,
                                        const RecognizeOptions& options) const override;
  std::vector<Chunk> ToChunks() const override;

  const Parts& parts() const { return parts_; }

 private:
  // One reading of a picture.
  struct Look {
    Crop crop;
    Vector tree_input;
    std::vector<Hypothesis> ranked;
    float confidence = 0;
  };

  Look LookAt(const Cutout& cutout, int count) const;
  Recognition Answer(const Look& look, const RecognizeOptions& options) const;
  std::vector<PathStep> PathTo(int object, const Vector& tree_input) const;

  Parts parts_;
  Gallery gallery_;
  Grouping trunk_;
};

}  // namespace whatsit
