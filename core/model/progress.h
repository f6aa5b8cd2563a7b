#pragma once

#include "absl/functional/function_ref.h"
#include "core/model/fit.h"

namespace whatsit {

// Tells a FitObserver how a training goes. Whatever returns a status returns Cancelled if the
// observer asked for that.
class Progress {
 public:
  // `total_cost` is the sum of the costs of all stages, in any unit. `observer` must outlive this.
  Progress(const FitObserver& observer, double total_cost)
      : observer_(observer), total_cost_(total_cost) {}

  // Starts the next stage.
  void Begin(FitProgress::Phase phase, double cost);

  // Reports that this share of the stage is done.
  absl::Status Report(double share);

  // Does a whole stage: body(0) to body(count - 1) in parallel, reporting after every `batch` of
  // them.
  absl::Status ForEach(int count, int batch, absl::FunctionRef<absl::Status(int)> body);

  // The caller sets the iteration, objective and validation accuracy.
  FitProgress& state() { return state_; }

 private:
  const FitObserver& observer_;
  double total_cost_;
  double cost_before_ = 0;
  double stage_cost_ = 0;
  FitProgress state_;
};

}  // namespace whatsit
