#pragma once

#include <optional>
#include <vector>

#include "core/base/random.h"
#include "core/tree/objective.h"

namespace whatsit {

struct TreeSamples {
  Matrix features;
  // One per row of `features`.
  std::vector<TreeLabel> labels;
};

struct PegasosOptions {
  // The weight of the regulariser. Absent: in inverse proportion to the number of samples, so that
  // a node is held back as much in a large tree as in a small one.
  std::optional<double> lambda;
  // Absent: until the objective stops falling.
  std::optional<int> iterations;
  // The size of the set that the samples stand for, if they are only a part of it.
  std::optional<int> population;
  // The paper's.
  int batch_size = 200;
};

// Minimises the tree's joint objective (Lai et al. 2011, Eq. 9),
//
//   lambda / 2 |W|^2 + the mean of SampleLoss,
//
// by mini-batch Pegasos: a step of 1 / (lambda t) against the subgradient (Eq. 10, whose sign is
// corrected), then projection on the ball of radius 1 / sqrt(lambda) (Eq. 11). A step costs only
// the rows that its batch touches. The result does not depend on the number of threads.
class Pegasos {
 public:
  // Starts from zero, or warm from `weights` (one per row of the layout), with the small steps that
  // a converged run would take next. `layout` and `samples` must outlive it.
  Pegasos(const TreeLayout& layout, const TreeSamples& samples, const PegasosOptions& options,
          Random random, Matrix weights = {});

  void Step();
  bool done() const;

  int iteration() const { return iteration_; }
  // From 0 to 1; a guess if the number of iterations was not given.
  double progress() const;
  // A running estimate from the recent batches, each taken before it was learned from.
  double objective() const { return objective_; }
  double lambda() const { return lambda_; }

  // `count` rows of the weights, from `first`.
  Matrix Weights(int first, int count) const {
    return static_cast<float>(scale_) * weights_.middleRows(first, count);
  }

 private:
  std::vector<int> NextBatch();
  void AddToRow(int row, float amount, const float* x);
  void Remember(const Violation& violation);
  void Rescale(double factor);
  void Record(double batch_objective);

  const TreeLayout& layout_;
  const TreeSamples& samples_;
  PegasosOptions options_;
  double lambda_;
  // In steps: one pass over the samples, or more if that is too few to measure the objective.
  int epoch_length_;
  Random random_;
  std::vector<int> unseen_;
  std::vector<RivalSample::Recent> recent_rivals_;

  // W = scale_ * weights_, so that shrinking all of it is one multiplication.
  Matrix weights_;
  double scale_ = 1;
  double squared_norm_ = 0;  // Of weights_.

  // The t of Eq. 10 is first_step_ + iteration_.
  int first_step_ = 0;
  int iteration_ = 0;
  double objective_ = 0;
  std::vector<double> objective_by_epoch_;
};

}  // namespace whatsit
