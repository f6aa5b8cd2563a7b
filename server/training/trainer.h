#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "server/training/job.h"
#include "server/training/model_builder.h"

namespace whatsit::server {

// Runs trainings one at a time, in the order of their requests, on a thread of its own and below
// recognition in priority. A training needs no caller to go on. The refit of an outgrown model runs
// beside them, so that neither waits for the other. Safe to share between threads.
class Trainer {
 public:
  // Requests that mean the same share a job, so only a sweep over settings comes near this.
  static constexpr int kMaxJobs = 64;

  // What the pointers point to outlives the trainer. A training uses `threads` threads.
  Trainer(const ObjectStore* objects, ModelBuilder* builder, int threads);
  ~Trainer() { Stop(); }

  // The job that ends with a model of every view stored before this call. It is shared with an
  // equal request that is waiting, or that is running on the same views. InvalidArgument for bad
  // settings; ResourceExhausted if too many jobs wait; Unavailable after Stop.
  absl::StatusOr<std::shared_ptr<const TrainingJob>> Submit(const v1::TrainRequest& request);

  // Takes up the refit of the newest model, if it is outgrown, as after a restart.
  absl::Status ResumeRefit();

  // Cancels every job and, once they have ended, runs `replace`, which may change anything in the
  // database. Submit waits meanwhile.
  absl::Status Interrupt(absl::FunctionRef<absl::Status()> replace);

  // The running training or else the refit. Null if there is neither.
  std::shared_ptr<const TrainingJob> Current() const;

  // Asks that job to stop, and returns it. A refit is taken up again after the next training.
  std::shared_ptr<const TrainingJob> CancelCurrent();

  // Cancels every job, as destruction does: each soon fails with Unavailable.
  void Stop();

 private:
  struct Entry {
    v1::TrainRequest request;
    // The job reads the views later than this revision was current, so it has at least this one.
    int64_t revision = 0;
    std::shared_ptr<TrainingJob> job;
  };
  // The first is running, and the others wait.
  using Queue = std::list<Entry>;

  void Work(Queue& queue);
  const Entry* WaitForEntry(const Queue& queue);
  absl::StatusOr<v1::TrainResponse> Run(const Entry& entry) const;
  // These need `mutex_`.
  void CancelAll();
  absl::Status WhyCancelled() const;
  void PlanRefit(const v1::Model& newest);
  std::shared_ptr<TrainingJob> FirstJob() const;

  const ObjectStore* objects_;
  ModelBuilder* builder_;
  const int threads_;

  // Held by Submit and by Interrupt, so that no job has the revision of a replaced database.
  std::mutex admission_mutex_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool stopped_ = false;
  bool interrupting_ = false;
  Queue trainings_;
  Queue refits_;

  // Last, so that they end before what they use.
  std::jthread training_thread_;
  std::jthread refit_thread_;
};

}  // namespace whatsit::server
