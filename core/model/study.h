#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/features/embedder_fit.h"
#include "core/features/sketch.h"
#include "core/model/progress.h"

namespace whatsit {

// Crops of `count` disturbed copies of an object, each located afresh as a query would be.
std::vector<Crop> DisturbedCrops(const Cutout& cutout, int count, const Random& random);

// About how many copies a study of so many taught views makes.
int CopiesInStudy(int views);

// One view chosen for a study.
struct Specimen {
  int object = 0;
  int view = 0;
  int copies = 0;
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
                                       std::vector<Specimen> specimens, const Random& random,
                                       Progress& progress);

  // A few hundred crops, to learn codebooks from.
  std::vector<Crop> SampleCrops(bool with_copies, Random random) const;

  // Fills `descriptions` and `sketches` and frees the crops of the copies, as one stage of
  // `progress`.
  absl::Status Describe(const Describer& describer, Progress& progress);

  // Absent if the view is not among the specimens.
  std::optional<int> RowOf(int object, int view) const;

  // By specimen.
  std::vector<Specimen> specimens;
  std::vector<DescribedView> views;

  // By row: each view, then its copies, then the one for validation if it has one.
  std::vector<Crop> crops;
  Matrix descriptions;
  std::vector<Sketch> sketches;
};

}  // namespace whatsit
