#include "core/model/progress.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace whatsit {

void Progress::Begin(FitProgress::Phase phase, double cost) {
  state_.phase = phase;
  cost_before_ += stage_cost_;
  stage_cost_ = cost;
}

absl::Status Progress::Report(double share) {
  state_.fraction =
      std::clamp((cost_before_ + share * stage_cost_) / total_cost_, state_.fraction, 1.0);
  if (!observer_ || observer_(state_)) return absl::OkStatus();
  return absl::CancelledError("the training was cancelled");
}

absl::Status Progress::ForEach(int count, int batch, absl::FunctionRef<absl::Status(int)> body) {
  for (int first = 0; first < count; first += batch) {
    RETURN_IF_ERROR(Report(static_cast<double>(first) / count));
    RETURN_IF_ERROR(
        TryParallelFor(std::min(batch, count - first), [&](int i) { return body(first + i); }));
  }
  return Report(1);
}

}  // namespace whatsit
