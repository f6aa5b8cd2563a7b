#pragma once

#include <array>
#include <span>

#include "core/math/matrix.h"
#include "core/tree/layout.h"

namespace whatsit {

// The truth about one training sample.
struct TreeLabel {
  int instance = 0;
  // Which of the instance's taught views it shows, or Grouping::kNone to leave its branch out.
  int view = 0;
};

// The worst violated margin at one level: slack = max over siblings y of the true node t of
// margin(t, y) - (f_t(x) - f_y(x)), or 0. The margin is 1 for categories and instances, and the
// angle between t and y over 180 degrees for views and poses (Lai et al. 2011, Eq. 5).
// The paper's Eq. 6 lets y be t, which would make every slack at least 1; here it may not.
struct Violation {
  float slack = 0;
  // Rows of the weights. Meaningless if there is no slack.
  int truth = 0;
  int rival = 0;
};

// A sample's part of Lai's Eq. 6, 7 and 8: the largest slack down to the category, down to the
// instance and down to the pose. Each term with slack adds x to the subgradient's `rival` row and
// takes it from its `truth` row.
struct SampleLoss {
  std::array<Violation, 3> terms;

  float value() const { return terms[0].slack + terms[1].slack + terms[2].slack; }
};

// Among more siblings than this, scoring all would make training quadratic in the number of
// objects.
inline constexpr int kMaxRivals = 96;

// Which rivals to try among so many: a run of kMaxRivals siblings, and those that have lately
// beaten the true node. The loss is then a lower bound, which tightens as the lists fill.
struct RivalSample {
  using Recent = std::array<int, 8>;

  // Where the run starts, modulo the number of siblings.
  unsigned start = 0;
  // By row of the weights, rows of its siblings or Grouping::kNone.
  std::span<const Recent> recent;
};

// For the classifiers `scale` * `weights`, one per row of the layout. `x` has as many numbers as
// they have columns; a constant among them gives the classifiers their bias. Exact without
// `sample`.
SampleLoss EvaluateLoss(const TreeLayout& layout, const Matrix& weights, float scale,
                        const float* x, TreeLabel label, const RivalSample* sample = nullptr);

}  // namespace whatsit
