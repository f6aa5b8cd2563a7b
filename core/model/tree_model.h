#pragma once

#include <vector>

#include "core/model/model.h"
#include "core/model/search_index.h"
#include "core/model/tree_parts.h"

namespace whatsit {

// The Object-Pose Tree with what surrounds it: Method::kTree and Method::kLai.
//
//   picture -> crop -> description -> embedding -> tree search -> rescoring -> confidence, angle
//
// With a backbone, a picture that this leaves unsure goes through it again, from the embedding on.
class TreeModel final : public Model {
 public:
  // The sizes of the parts must agree.
  explicit TreeModel(TreeParts parts);
  TreeModel(const TreeModel&) = delete;
  TreeModel& operator=(const TreeModel&) = delete;

  // Null if `model` is null or of another kind.
  static const TreeParts* PartsOf(const Model* model);

  absl::StatusOr<Recognition> Recognize(const Sighting& sighting,
                                        const RecognizeOptions& options) const override;
  std::string BackboneChecksum() const override;
  absl::StatusOr<std::vector<Recognition>> Search(const Frame& frame,
                                                  const RecognizeOptions& options) const override;
  std::vector<std::string> ObjectIds() const override;
  std::shared_ptr<const Model> Without(const std::set<std::string>& object_ids) const override;
  std::vector<Chunk> ToChunks(const Model* base) const override;

 private:
  // One reading of a picture.
  struct Look {
    Cutout cutout;
    Crop crop;
    Observation observation;
    int tier = kFast;
    Vector tree_input;
    std::vector<Hypothesis> ranked;
    float confidence = 0;
  };

  Look LookAt(const Cutout& cutout, int count, float max_damage,
              std::optional<Relief> relief = std::nullopt) const;
  // Reads the picture again with the backbone, if there is one and the look is unsure.
  absl::Status LookCloser(Look& look, const RecognizeOptions& options) const;
  // Fills in what follows from the look's observation.
  void Rank(Look& look, int count) const;
  Recognition Answer(const Look& look, const RecognizeOptions& options) const;
  std::vector<PathStep> PathTo(int object, const Vector& tree_input) const;

  TreeParts parts_;
  std::vector<Gallery> galleries_;  // By tier.
  Grouping trunk_;
  bool has_depth_;
  SearchIndex search_index_;
};

}  // namespace whatsit
