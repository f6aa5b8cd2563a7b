#include "core/model/tree_training.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/object_chunk.h"
#include "core/tree/search.h"

namespace whatsit {
namespace {

constexpr int kStepsPerReport = 100;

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

TreeSamples ToSamples(std::span<const Example> examples, int tier_count) {
  TreeSamples samples{.features = Matrix(examples.size(), TreeInputSize(tier_count))};
  for (const auto& [embedding, label] : examples) {
    samples.features.row(samples.labels.size()) = TreeInput(embedding, tier_count);
    samples.labels.push_back(label);
  }
  return samples;
}

void AppendView(const TaughtObject& object, TreeLabel label, std::vector<Example>& examples) {
  for (const Appearance& appearance : object.appearances)
    examples.push_back({appearance.EmbeddingOf(label.view), label});
}

void AppendViews(const TaughtObject& object, int instance, std::vector<Example>& examples) {
  for (int view = 0; view < object.view_count(); ++view)
    AppendView(object, {instance, view}, examples);
}

absl::Status RunPegasos(Pegasos& pegasos, const TreeLayout& layout, const TreeSamples& validation,
                        Progress& progress) {
  while (!pegasos.done()) {
    pegasos.Step();
    if (pegasos.iteration() % kStepsPerReport != 0 && !pegasos.done()) continue;
    progress.state().iteration = pegasos.iteration();
    progress.state().objective = pegasos.objective();
    if (!validation.labels.empty()) {
      progress.state().validation_accuracy =
          InstanceAccuracy(layout.trunk(), TrunkWeights(pegasos, layout), validation);
    }
    RETURN_IF_ERROR(progress.Report(pegasos.progress()));
  }
  return absl::OkStatus();
}

QuantisedMatrix TrunkWeights(const Pegasos& pegasos, const TreeLayout& layout) {
  return QuantisedMatrix(pegasos.Weights(0, layout.trunk().node_count()));
}

SharedObject Finish(TaughtObject object, int instance, const Pegasos& pegasos,
                    const TreeLayout& layout) {
  object.branch_weights = QuantisedMatrix(
      pegasos.Weights(layout.FirstRowOfBranch(instance), object.branch.nodes.node_count()));
  return Seal(std::move(object));
}

}  // namespace whatsit
