#include "core/tree/objective.h"

#include <algorithm>

#include "core/math/kernels.h"

namespace whatsit {
namespace {

// The classifiers of one Grouping, applied to one sample.
struct Classifiers {
  const Matrix& weights;
  int first_row;
  float scale;
  const float* x;

  void Score(int node, int count, float* scores) const {
    kernels::Dots(&weights(first_row + node, 0), count, weights.cols(), x, scores);
  }

  template <typename Margin>
  Violation Worst(NodeRange siblings, int truth, const Margin& margin) const {
    Violation worst;
    if (siblings.count == 1) return worst;
    float true_score = 0;
    Score(truth, 1, &true_score);
    std::array<float, 64> scores;
    const int end = siblings.first + siblings.count;
    for (int first = siblings.first; first < end; first += scores.size()) {
      const int count = std::min<int>(scores.size(), end - first);
      Score(first, count, scores.data());
      for (int node = first; node < first + count; ++node) {
        const float slack = margin(truth, node) + scale * (scores[node - first] - true_score);
        if (node != truth && slack > worst.slack)
          worst = {slack, first_row + truth, first_row + node};
      }
    }
    return worst;
  }

  // At the level of groups, and at that of members.
  template <typename Margin>
  std::array<Violation, 2> WorstOnPath(const Grouping& nodes, int member,
                                       const Margin& margin) const {
    const int node = member == Grouping::kNone ? member : nodes.NodeOf(member);
    if (node == Grouping::kNone) return {};
    const int group = nodes.Parent(node);
    return {Worst(nodes.groups(), group, margin), Worst(nodes.Children(group), node, margin)};
  }
};

}  // namespace

SampleLoss EvaluateLoss(const TreeLayout& layout, const Matrix& weights, float scale,
                        const float* x, TreeLabel label) {
  const auto [category, instance] = Classifiers{weights, 0, scale, x}.WorstOnPath(
      layout.trunk(), label.instance, [](int, int) { return 1.F; });

  const BranchLayout& branch = layout.branch(label.instance);
  const auto [view, pose] =
      Classifiers{weights, layout.FirstRowOfBranch(label.instance), scale, x}.WorstOnPath(
          branch.nodes, label.view, [&](int a, int b) {
            return DegreesBetween(branch.angles_degrees[a], branch.angles_degrees[b]) / 180;
          });

  return {{category, std::ranges::max({category, instance}, {}, &Violation::slack),
           std::ranges::max({category, instance, view, pose}, {}, &Violation::slack)}};
}

}  // namespace whatsit
