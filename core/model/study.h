#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/features/backbone.h"
#include "core/features/embedder_fit.h"
#include "core/model/progress.h"
#include "core/model/taught_object.h"

namespace whatsit {

// The backbone that a model trained with these options has, or null.
inline std::shared_ptr<const Backbone> BackboneOf(const FitOptions& options) {
  return options.method == Method::kTree ? options.backbone : nullptr;
}

// `count` disturbed copies of an object, each located afresh as a query would be.
std::vector<Cutout> DisturbedCopies(const Cutout& cutout, int count, const Random& random);

// About how many copies a study of so many taught views makes.
int CopiesInStudy(int views);

// One view chosen for a study.
struct Specimen {
  int object = 0;
  int view = 0;
  int copies = 0;
  // How many of those a backbone is shown, which costs many times as much.
  int learned_copies = 0;
  // Whether it gets one more copy, which nothing learns from.
  bool validated = false;

  std::pair<int, int> place() const { return {object, view}; }
  int rows() const { return 1 + copies + (validated ? 1 : 0); }
};

// Chooses a bounded number of views from the first `taught_count` objects, several from each object
// that is chosen at all, and every view of the rest, which are decoys. Ordered by object and view.
std::vector<Specimen> ChooseSpecimens(const TrainingSet& set, int taught_count, Random random);

// The part of a training set that the feature space and the calibration are learned from, with
// disturbed copies. Its size, and so their cost, does not grow past a few thousand views.
struct Study {
  // Cuts out the specimens and makes their copies, as one stage of `progress`.
  static absl::StatusOr<Study> Collect(const TrainingSet& set, std::span<const int> categories,
                                       std::vector<Specimen> specimens, const FitOptions& options,
                                       const Random& random, Progress& progress);

  // A few hundred crops, to learn codebooks from.
  std::vector<Crop> SampleCrops(bool with_copies, Random random) const;

  // Fills `descriptions` and `sketches` and frees the crops, as one stage of `progress`.
  absl::Status Describe(const Describer& describer, Progress& progress);

  // Absent if the view is not among the specimens.
  std::optional<int> SpecimenOf(int object, int view) const;

  // Empty without a backbone.
  Vector LearnedVector(int row) const { return learned.size() > 0 ? learned.row(row) : Vector(); }

  // Learns from these specimens alone.
  Embedders FitEmbedders(std::span<const int> chosen, const Describer& describer,
                         float views_per_object, bool lai, const Random& random) const;

  // By specimen.
  std::vector<Specimen> specimens;
  std::vector<DescribedView> views;
  std::vector<ViewMeasures> measures;

  // By row: each view, then its copies, then the one for validation if it has one.
  std::vector<Crop> crops;
  Matrix descriptions;
  std::vector<Sketch> sketches;
  // A backbone's vectors, in the rows of the views and their learned copies. Empty without one.
  Matrix learned;
};

}  // namespace whatsit
