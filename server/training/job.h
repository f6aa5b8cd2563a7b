#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "whatsit/v1/training.pb.h"

namespace whatsit::server {

// The progress of one training, from the thread that does it to any number of followers. It keeps
// the latest event alone, so a slow follower skips events and never holds the training up.
class TrainingJob {
 public:
  // `is_refit` goes into every event.
  explicit TrainingJob(bool is_refit) : is_refit_(is_refit) {}

  void Report(v1::TrainResponse event);

  // Ends the job, with its last event or its failure.
  void Finish(absl::StatusOr<v1::TrainResponse> result);

  bool is_refit() const { return is_refit_; }

  // Asks whoever does the work to stop soon.
  void Cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }

  std::optional<v1::TrainResponse> LatestEvent() const;

  // Calls `on_event` with each event that it is in time for, and returns how the job ended. Asks
  // `has_left` several times a second, and returns Cancelled if so; the job goes on.
  absl::Status Follow(absl::FunctionRef<void(const v1::TrainResponse&)> on_event,
                      absl::FunctionRef<bool()> has_left) const;

 private:
  struct State {
    int64_t event_count = 0;
    v1::TrainResponse event;
    std::optional<absl::Status> end;
  };

  State WaitForNews(int64_t events_seen) const;

  const bool is_refit_;
  std::atomic<bool> cancelled_ = false;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  State state_;
};

}  // namespace whatsit::server
