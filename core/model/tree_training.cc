#include "core/model/tree_training.h"

#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/tree/search.h"

namespace whatsit {
namespace {

constexpr int kStepsPerReport = 100;

TreeSamples AllSamples(const std::vector<TaughtObject>& objects, const TreeSamples& copies) {
  TreeSamples samples;
  for (int object = 0; object < std::ssize(objects); ++object) {
    for (int view = 0; view < objects[object].kinds.rows(); ++view)
      samples.labels.push_back({object, view});
  }
  samples.labels.insert(samples.labels.end(), copies.labels.begin(), copies.labels.end());
  samples.features.resize(samples.labels.size(), kTreeInputSize);
  int row = 0;
  for (const TaughtObject& object : objects) {
    const Matrix identities = object.appearance.identities.ToMatrix();
    const Matrix kinds = object.kinds.ToMatrix();
    for (int view = 0; view < kinds.rows(); ++view) {
      samples.features.row(row++) = TreeInput({identities.row(view), kinds.row(view)});
    }
  }
  samples.features.bottomRows(copies.features.rows()) = copies.features;
  return samples;
}

double InstanceAccuracy(const Grouping& trunk, const QuantisedMatrix& weights,
                        const TreeSamples& samples) {
  constexpr int kWidth = 4;
  int right = 0;
  for (int i = 0; i < samples.features.rows(); ++i) {
    right += Descend(trunk, weights, samples.features.row(i), kWidth).front().member ==
             samples.labels[i].instance;
  }
  return static_cast<double>(right) / samples.features.rows();
}

}  // namespace

absl::Status TrainTree(TreeModel::Parts& parts, const TreeSamples& copies,
                       const TreeSamples& validation, const PegasosOptions& options, Random random,
                       Progress& progress) {
  std::vector<BranchLayout> branches;
  branches.reserve(parts.objects.size());
  for (const TaughtObject& object : parts.objects) branches.push_back(object.branch);
  const TreeLayout layout(NumberCategories(parts.categories), std::move(branches));
  const TreeSamples samples = AllSamples(parts.objects, copies);

  Pegasos pegasos(layout, samples, options, random);
  while (!pegasos.done()) {
    pegasos.Step();
    if (pegasos.iteration() % kStepsPerReport != 0 && !pegasos.done()) continue;
    parts.trunk_weights = QuantisedMatrix(pegasos.Weights(0, layout.trunk().node_count()));
    progress.state().iteration = pegasos.iteration();
    progress.state().objective = pegasos.objective();
    progress.state().validation_accuracy =
        InstanceAccuracy(layout.trunk(), parts.trunk_weights, validation);
    RETURN_IF_ERROR(progress.Report(pegasos.progress()));
  }
  ParallelFor(parts.objects.size(), [&](int i) {
    parts.objects[i].branch_weights = QuantisedMatrix(
        pegasos.Weights(layout.FirstRowOfBranch(i), layout.branch(i).nodes.node_count()));
  });
  return absl::OkStatus();
}

}  // namespace whatsit
