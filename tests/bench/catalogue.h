#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/model/training_set.h"
#include "core/report/outcome.h"
#include "core/tree/pegasos.h"

// Views whose features are computed once, so that classifiers can be compared on the same ones.

namespace whatsit {
struct TreeParts;
}

namespace whatsit::bench {

struct DescribedObject {
  // Numbered in order of appearance.
  int category = 0;
  // By view.
  std::vector<Viewpoint> viewpoints;
  Matrix features;
};

// An object's place in it is its instance number.
using Catalogue = std::vector<DescribedObject>;

// What the model's tree sees of its own views, and of other views of its objects.
Catalogue TaughtCatalogue(const TreeParts& model);
absl::StatusOr<Catalogue> Describe(const TreeParts& model, const TrainingSet& views);

TreeLayout LayOut(std::span<const DescribedObject> objects);
TreeSamples Flatten(std::span<const DescribedObject> objects);

// Taught views alone, to tune on. Every second ring of elevation is held out, and a third of the
// other rings' views: the first are harder than a test between two taught rings, and the second
// easier.
struct Holdout {
  // Of the first objects, up to about `max_views` views in all.
  static Holdout Of(const Catalogue& objects, int max_views);

  Catalogue taught;
  Catalogue asked;
};

struct Guess {
  int category = 0;
  int instance = 0;
  std::optional<float> angle_degrees;
};

// Both are safe to call from several threads.
using Classifier = std::function<Guess(const Vector& features)>;
using PoseReader = std::function<std::optional<float>(int instance, const Vector& features)>;

// The paper's rule: the best child at each level. `weights` has a row for each of the layout's.
Classifier GreedyTree(const TreeLayout& layout, const Matrix& weights);

// `classifier`, with the angle that `reader` gives for the instance that it finds.
Classifier WithPose(Classifier classifier, PoseReader reader);

// For every view of `asked`. Instances and categories are named by their numbers.
std::vector<Outcome> Examine(const Classifier& classifier, std::span<const DescribedObject> asked);

}  // namespace whatsit::bench
