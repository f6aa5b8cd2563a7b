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
  const RivalSample* sample;

  void Score(int node, int count, float* scores) const {
    kernels::Dots(&weights(first_row + node, 0), count, weights.cols(), x, scores);
  }

  template <typename Margin>
  Violation Worst(NodeRange siblings, int truth, const Margin& margin) const {
    Violation worst;
    if (siblings.count == 1) return worst;
    float true_score = 0;
    Score(truth, 1, &true_score);
    const auto try_rivals = [&](int first, int count) {
      std::array<float, kMaxRivals> scores;
      Score(first, count, scores.data());
      for (int node = first; node < first + count; ++node) {
        const float slack = margin(truth, node) + scale * (scores[node - first] - true_score);
        if (node != truth && slack > worst.slack)
          worst = {slack, first_row + truth, first_row + node};
      }
    };
    const auto try_run = [&](int from, int to) {
      for (; from < to; from += kMaxRivals)
        try_rivals(siblings.first + from, std::min(kMaxRivals, to - from));
    };
    if (sample == nullptr || siblings.count <= kMaxRivals) {
      try_run(0, siblings.count);
    } else {
      const int start = static_cast<int>(sample->start % siblings.count);
      try_run(start, std::min(start + kMaxRivals, siblings.count));
      try_run(0, start + kMaxRivals - siblings.count);
      for (const int row : sample->recent[first_row + truth]) {
        if (row != Grouping::kNone) try_rivals(row - first_row, 1);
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
                        const float* x, TreeLabel label, const RivalSample* sample) {
  const auto [category, instance] = Classifiers{weights, 0, scale, x, sample}.WorstOnPath(
      layout.trunk(), label.instance, [](int, int) { return 1.F; });

  const BranchLayout& branch = layout.branch(label.instance);
  const auto [view, pose] =
      Classifiers{weights, layout.FirstRowOfBranch(label.instance), scale, x, sample}.WorstOnPath(
          branch.nodes, label.view, [&](int a, int b) {
            return DegreesBetween(branch.angles_degrees[a], branch.angles_degrees[b]) / 180;
          });

  return {{category, std::ranges::max({category, instance}, {}, &Violation::slack),
           std::ranges::max({category, instance, view, pose}, {}, &Violation::slack)}};
}

}  // namespace whatsit
