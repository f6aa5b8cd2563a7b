#include "tests/bench/catalogue.h"

#include <array>
#include <set>
#include <string>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/study.h"
#include "core/model/tree_parts.h"
#include "core/tree/search.h"

namespace whatsit::bench {
namespace {

DescribedObject Select(const DescribedObject& object, const std::vector<int>& views) {
  DescribedObject part{.category = object.category, .features = object.features(views, Eigen::all)};
  for (const int view : views) part.viewpoints.push_back(object.viewpoints[view]);
  return part;
}

}  // namespace

Catalogue TaughtCatalogue(const TreeParts& model) {
  const std::vector<int> categories = NumberCategories(model.categories);
  return ParallelMap(model.objects.size(), [&](int instance) {
    const TaughtObject& object = *model.objects[instance];
    Matrix features(object.view_count(), TreeInputSize(1));
    for (int view = 0; view < features.rows(); ++view) {
      features.row(view) = TreeInput(object.appearances[kFast].EmbeddingOf(view));
    }
    return DescribedObject{categories[instance], object.viewpoints, std::move(features)};
  });
}

absl::StatusOr<Catalogue> Describe(const TreeParts& model, const TrainingSet& views) {
  const std::vector<int> categories = NumberCategories(model.categories);
  Catalogue objects(views.size());
  RETURN_IF_ERROR(TryParallelFor(views.size(), [&](int instance) -> absl::Status {
    DescribedObject& object = objects[instance];
    object.category = categories[instance];
    object.features.resize(views[instance].views.size(), TreeInputSize(1));
    for (const TrainingView& view : views[instance].views) {
      ASSIGN_OR_RETURN(const Cutout cutout, LoadCutout(view));
      object.features.row(object.viewpoints.size()) =
          TreeInput(model.space->Embed(NormaliseScale(cutout, kCropSide)));
      object.viewpoints.push_back(view.viewpoint);
    }
    return absl::OkStatus();
  }));
  return objects;
}

TreeLayout LayOut(std::span<const DescribedObject> objects) {
  std::vector<int> categories;
  std::vector<BranchLayout> branches;
  for (const DescribedObject& object : objects) {
    categories.push_back(object.category);
    branches.emplace_back(object.viewpoints);
  }
  return {categories, std::move(branches)};
}

TreeSamples Flatten(std::span<const DescribedObject> objects) {
  TreeSamples samples;
  for (int instance = 0; instance < std::ssize(objects); ++instance) {
    for (int view = 0; view < objects[instance].features.rows(); ++view) {
      samples.labels.push_back({instance, view});
    }
  }
  samples.features.resize(samples.labels.size(), TreeInputSize(1));
  for (int row = 0; const auto [instance, view] : samples.labels) {
    samples.features.row(row++) = objects[instance].features.row(view);
  }
  return samples;
}

Holdout Holdout::Of(const Catalogue& objects, int max_views) {
  Holdout holdout;
  for (const DescribedObject& object : objects) {
    std::set<std::optional<float>> rings;
    for (const Viewpoint& viewpoint : object.viewpoints) rings.insert(viewpoint.elevation_degrees);
    std::array<std::vector<int>, 2> halves;
    for (int view = 0, kept = 0; view < object.features.rows(); ++view) {
      const auto ring = rings.find(object.viewpoints[view].elevation_degrees);
      const bool held_out = std::distance(rings.begin(), ring) % 2 == 1 || ++kept % 3 == 0;
      halves[held_out].push_back(view);
    }
    holdout.taught.push_back(Select(object, halves[0]));
    holdout.asked.push_back(Select(object, halves[1]));
    max_views -= object.features.rows();
    if (max_views <= 0) break;
  }
  return holdout;
}

Classifier GreedyTree(const TreeLayout& layout, const Matrix& weights) {
  std::vector<QuantisedMatrix> branches;
  branches.reserve(layout.trunk().member_count());
  for (int i = 0; i < layout.trunk().member_count(); ++i) {
    branches.emplace_back(
        weights.middleRows(layout.FirstRowOfBranch(i), layout.branch(i).nodes.node_count()));
  }
  return [layout, trunk = QuantisedMatrix(weights.topRows(layout.trunk().node_count())),
          branches = std::move(branches)](const Vector& x) {
    const Descent upper = Descend(layout.trunk(), trunk, x, 1).front();
    Guess guess{upper.group, upper.member};
    const BranchLayout& branch = layout.branch(guess.instance);
    for (const Descent& leaf : Descend(branch.nodes, branches[guess.instance], x, 1)) {
      guess.angle_degrees = branch.angles_degrees[branch.nodes.NodeOf(leaf.member)];
    }
    return guess;
  };
}

Classifier WithPose(Classifier classifier, PoseReader reader) {
  return [classifier = std::move(classifier), reader = std::move(reader)](const Vector& x) {
    Guess guess = classifier(x);
    guess.angle_degrees = reader(guess.instance, x);
    return guess;
  };
}

std::vector<Outcome> Examine(const Classifier& classifier, std::span<const DescribedObject> asked) {
  using std::to_string;
  const TreeSamples samples = Flatten(asked);
  return ParallelMap(samples.labels.size(), [&](int row) {
    const auto [instance, view] = samples.labels[row];
    const Guess guess = classifier(samples.features.row(row));
    return Outcome{{to_string(instance), to_string(asked[instance].category),
                    asked[instance].viewpoints[view].angle_degrees, true, true},
                   {.instance = to_string(guess.instance),
                    .category = to_string(guess.category),
                    .angle_degrees = guess.angle_degrees}};
  });
}

}  // namespace whatsit::bench
