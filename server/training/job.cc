#include "server/training/job.h"

#include <chrono>
#include <utility>

namespace whatsit::server {
namespace {

// A plain copy would share its message, under a count that ThreadSanitizer cannot see inside
// Abseil's library.
absl::Status Unshared(const absl::Status& status) { return {status.code(), status.message()}; }

}  // namespace

void TrainingJob::Report(v1::TrainResponse event) {
  const std::lock_guard lock(mutex_);
  state_.event = std::move(event);
  state_.event.set_refit(is_refit_);
  ++state_.event_count;
  changed_.notify_all();
}

void TrainingJob::Finish(absl::StatusOr<v1::TrainResponse> result) {
  const absl::Status end = result.status();
  if (result.ok()) Report(*std::move(result));
  const std::lock_guard lock(mutex_);
  state_.end = Unshared(end);
  changed_.notify_all();
}

std::optional<v1::TrainResponse> TrainingJob::LatestEvent() const {
  const std::lock_guard lock(mutex_);
  if (state_.event_count == 0) return std::nullopt;
  return state_.event;
}

absl::Status TrainingJob::Follow(absl::FunctionRef<void(const v1::TrainResponse&)> on_event,
                                 absl::FunctionRef<bool()> has_left) const {
  int64_t events_seen = 0;
  while (!has_left()) {
    const State state = WaitForNews(events_seen);
    if (state.event_count > events_seen) on_event(state.event);
    if (state.end) return *state.end;
    events_seen = state.event_count;
  }
  return absl::CancelledError("the caller left; the training goes on");
}

TrainingJob::State TrainingJob::WaitForNews(int64_t events_seen) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::milliseconds(200),
                    [&] { return state_.event_count > events_seen || state_.end; });
  State state = state_;
  if (state.end) state.end = Unshared(*state_.end);
  return state;
}

}  // namespace whatsit::server
