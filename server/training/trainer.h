#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "server/training/job.h"
#include "server/training/model_builder.h"

namespace whatsit::server {

// Runs trainings one at a time, in the order of their requests, on a thread of its own and below
// recognition in priority. A training needs no caller to go on. Safe to share between threads.
class Trainer {
 public:
  // Requests that mean the same share a job, so only a sweep over settings comes near this.
  static constexpr int kMaxJobs = 64;

  // `objects` outlives the trainer. A training uses `threads` threads.
  Trainer(const ObjectStore* objects, ModelBuilder builder, int threads);

  // The job that ends with a model of every view stored before this call. It is shared with an
  // equal request that is waiting, or that is running on the same views. InvalidArgument for bad
  // settings; ResourceExhausted if too many jobs wait; Unavailable after Stop.
  absl::StatusOr<std::shared_ptr<const TrainingJob>> Submit(const v1::TrainRequest& request);

  // The latest event of the running job, if there is one.
  std::optional<v1::TrainResponse> Progress() const;

  // Cancels every job, as destruction does: each soon fails with Unavailable.
  void Stop() { thread_.request_stop(); }

 private:
  struct Entry {
    v1::TrainRequest request;
    // The job reads the views later than this revision was current, so it has at least this one.
    int64_t revision = 0;
    std::shared_ptr<TrainingJob> job;
  };

  void Work(const std::stop_token& stop);
  std::optional<Entry> WaitForEntry(const std::stop_token& stop);
  absl::StatusOr<v1::TrainResponse> Run(const Entry& entry, const std::stop_token& stop) const;

  const ObjectStore* objects_;
  const ModelBuilder builder_;
  const int threads_;

  mutable std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::optional<Entry> running_;
  std::list<Entry> waiting_;

  std::jthread thread_;  // Last, so that it ends before what it uses.
};

}  // namespace whatsit::server
