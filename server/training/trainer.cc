#include "server/training/trainer.h"

#include <google/protobuf/util/message_differencer.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "server/admission/busy.h"
#include "server/convert/exceptions.h"
#include "server/training/background_arena.h"
#include "server/training/events.h"
#include "server/training/settings.h"

namespace whatsit::server {
namespace {

absl::Status Stopped() { return absl::UnavailableError("it shut down before the training ended"); }

void Log(const absl::StatusOr<v1::TrainResponse>& result) {
  if (!result.ok()) {
    spdlog::warn("training made no model: {}", std::string(result.status().message()));
    return;
  }
  const v1::Model& model = result->model();
  spdlog::info("{} model {} of {} objects and {} views; it is {}",
               result->unchanged() ? "nothing is new for" : "trained", model.version(),
               model.object_count(), model.view_count(), model.active() ? "active" : "not active");
}

}  // namespace

Trainer::Trainer(const ObjectStore* objects, ModelBuilder* builder, int threads)
    : objects_(objects),
      builder_(builder),
      threads_(threads),
      training_thread_([this] { Work(trainings_); }),
      refit_thread_([this] { Work(refits_); }) {}

absl::StatusOr<std::shared_ptr<const TrainingJob>> Trainer::Submit(
    const v1::TrainRequest& request) {
  ASSIGN_OR_RETURN(const v1::TrainRequest checked, CheckTrainRequest(request));
  const std::lock_guard admitting(admission_mutex_);
  ASSIGN_OR_RETURN(const int64_t revision, objects_->Revision());

  const std::lock_guard lock(mutex_);
  if (stopped_) return Stopped();
  for (Entry& entry : trainings_) {
    if (!google::protobuf::util::MessageDifferencer::Equals(entry.request, checked)) continue;
    if (&entry != &trainings_.front()) entry.revision = std::max(entry.revision, revision);
    if (entry.revision >= revision && !entry.job->cancelled()) return entry.job;
  }
  if (trainings_.size() > kMaxJobs) {
    return BusyError("too many trainings are waiting; try again later");
  }
  auto job = std::make_shared<TrainingJob>(/*is_refit=*/false);
  if (!trainings_.empty()) job->Report(QueuedEvent());
  trainings_.push_back({checked, revision, job});
  changed_.notify_all();
  return job;
}

absl::Status Trainer::ResumeRefit() {
  ASSIGN_OR_RETURN(const std::optional<v1::Model> newest, builder_->NewestTrained());
  const std::lock_guard lock(mutex_);
  if (newest && !stopped_) PlanRefit(*newest);
  return absl::OkStatus();
}

absl::Status Trainer::Interrupt(absl::FunctionRef<absl::Status()> replace) {
  const std::lock_guard admitting(admission_mutex_);
  {
    std::unique_lock lock(mutex_);
    interrupting_ = true;
    CancelAll();
    changed_.wait(lock, [this] { return FirstJob() == nullptr; });
    interrupting_ = false;
  }
  absl::Status status = replace();
  // If this fails, the next training takes the refit up.
  ResumeRefit().IgnoreError();
  return status;
}

std::shared_ptr<const TrainingJob> Trainer::Current() const {
  const std::lock_guard lock(mutex_);
  return FirstJob();
}

std::shared_ptr<const TrainingJob> Trainer::CancelCurrent() {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<TrainingJob> job = FirstJob();
  if (job != nullptr) job->Cancel();
  return job;
}

void Trainer::Stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  CancelAll();
  changed_.notify_all();
}

void Trainer::Work(Queue& queue) {
  while (const Entry* entry = WaitForEntry(queue)) {
    const std::shared_ptr<TrainingJob> job = entry->job;
    absl::StatusOr<v1::TrainResponse> result = Run(*entry);
    {
      // Before anyone hears of the end, so that their next request does not join this job.
      const std::lock_guard lock(mutex_);
      queue.pop_front();
      if (absl::IsCancelled(result.status())) result = WhyCancelled();
      if (result.ok() && !stopped_ && !interrupting_) PlanRefit(result->model());
      changed_.notify_all();
    }
    Log(result);
    // A full training needs far more memory than serving, and the allocator would keep it. A warm
    // one does not, and trimming holds up every thread that allocates.
    const bool was_warm = result.ok() && result->model().origin() == v1::Model::WARM;
    job->Finish(std::move(result));
    if (!was_warm) malloc_trim(0);
  }
}

// After a stop, it hands out the jobs that still wait, so that each is ended, and then none.
const Trainer::Entry* Trainer::WaitForEntry(const Queue& queue) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stopped_ || !queue.empty(); });
  return queue.empty() ? nullptr : &queue.front();
}

absl::StatusOr<v1::TrainResponse> Trainer::Run(const Entry& entry) const {
  absl::StatusOr<v1::TrainResponse> result;
  RETURN_IF_ERROR(CatchExceptions([&] {
    RunInBackgroundArena(threads_, [&] {
      result = entry.job->is_refit() ? builder_->Refit(entry.request.settings(), *entry.job)
                                     : builder_->Build(entry.request, *entry.job);
    });
    return absl::OkStatus();
  }));
  return result;
}

void Trainer::CancelAll() {
  for (const Queue* queue : {&trainings_, &refits_}) {
    for (const Entry& entry : *queue) entry.job->Cancel();
  }
}

absl::Status Trainer::WhyCancelled() const {
  if (stopped_) return Stopped();
  return absl::CancelledError(interrupting_ ? "the training was cancelled by a restore"
                                            : "the training was cancelled");
}

// One refit serves all outgrown models of a line, since it catches up with the newest.
void Trainer::PlanRefit(const v1::Model& newest) {
  const auto planned = std::ranges::find_if(refits_, [&](const Entry& entry) {
    return !entry.job->cancelled() && AreOfOneLine(entry.request.settings(), newest.settings());
  });
  if (planned != refits_.end()) {
    if (!newest.outgrown() && newest.origin() == v1::Model::FULL) planned->job->Cancel();
  } else if (newest.outgrown()) {
    Entry& entry =
        refits_.emplace_back(Entry{.job = std::make_shared<TrainingJob>(/*is_refit=*/true)});
    *entry.request.mutable_settings() = newest.settings();
    entry.job->Report(QueuedEvent());
    changed_.notify_all();
  }
}

std::shared_ptr<TrainingJob> Trainer::FirstJob() const {
  if (!trainings_.empty()) return trainings_.front().job;
  return refits_.empty() ? nullptr : refits_.front().job;
}

}  // namespace whatsit::server
