#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/model/gallery.h"
#include "core/model/study.h"

namespace whatsit {

// A run of objects that are compared with each other: the taught ones, or the decoys. Their
// categories are numbered consecutively.
struct ObjectRange {
  int first = 0;
  int count = 0;
};

// What a trial is judged with.
struct Senses {
  int tier = kFast;
  bool depth = false;
};

// One round of cross-validation. Pictures that an embedder has learned from look better than they
// are, so a fold has an embedder of its own, which never sees a third of the objects, a sixth of
// the categories, or a sixth of the other objects' views. Those then play the strangers and the new
// views.
class Fold {
 public:
  static constexpr int kCount = 3;

  // `index` is below kCount. `categories` are by object. All arguments must outlive the fold.
  Fold(int index, const TrainingSet& set, std::span<const int> categories, const Study& study);

  // The steps, in order. First embedders are learned from these specimens of the study,
  std::vector<int> LearningSpecimens() const;
  void set_embedders(Embedders embedders);

  // then every object is added, with what is measured of each view, from any number of threads,
  void Add(int object, const Matrix& descriptions, std::span<const Vector> learned_vectors,
           const TaughtObject& taught);

  // and then the held-out pictures of `objects` are put to them. `decoys` may be empty.
  std::vector<Trial> Try(ObjectRange objects, ObjectRange decoys, Senses senses) const;

 private:
  enum class Role : char { kTaught, kAsked, kUnused };

  static std::vector<Role> CastViews(const TrainingObject& object, int turn, bool may_lose_ring);
  Gallery MakeGallery(ObjectRange objects, ObjectRange decoys, int tier) const;
  Observation Observe(int specimen, int copy, Senses senses) const;
  std::optional<Trial> Put(const Gallery& gallery, ObjectRange objects, const DescribedView& view,
                           const Observation& observation) const;

  const TrainingSet& set_;
  std::span<const int> categories_;
  const Study& study_;
  std::vector<bool> strangers_;           // By object.
  std::vector<bool> strange_categories_;  // Those with only strangers.
  std::vector<std::vector<Role>> roles_;  // By object and view.
  std::optional<Embedders> embedders_;
  std::vector<std::vector<Appearance>> appearances_;  // By tier and object.
  std::vector<Reliefs> reliefs_;                      // By object.
};

}  // namespace whatsit
