#include "server/training/trainer.h"

#include <google/protobuf/util/message_differencer.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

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

Trainer::Trainer(const ObjectStore* objects, ModelBuilder builder, int threads)
    : objects_(objects),
      builder_(std::move(builder)),
      threads_(threads),
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

absl::StatusOr<std::shared_ptr<const TrainingJob>> Trainer::Submit(
    const v1::TrainRequest& request) {
  ASSIGN_OR_RETURN(const v1::TrainRequest checked, CheckTrainRequest(request));
  ASSIGN_OR_RETURN(const int64_t revision, objects_->Revision());
  const auto is_equal = [&](const Entry& entry) {
    return google::protobuf::util::MessageDifferencer::Equals(entry.request, checked);
  };

  const std::lock_guard lock(mutex_);
  if (thread_.get_stop_token().stop_requested()) return Stopped();
  if (running_ && is_equal(*running_) && running_->revision >= revision) return running_->job;
  if (const auto equal = std::ranges::find_if(waiting_, is_equal); equal != waiting_.end()) {
    equal->revision = std::max(equal->revision, revision);
    return equal->job;
  }
  if (waiting_.size() >= kMaxJobs) {
    return absl::ResourceExhaustedError("too many trainings are waiting; try again later");
  }
  auto job = std::make_shared<TrainingJob>();
  if (running_ || !waiting_.empty()) job->Report(QueuedEvent());
  waiting_.push_back({checked, revision, job});
  submitted_.notify_one();
  return job;
}

std::optional<v1::TrainResponse> Trainer::Progress() const {
  const std::lock_guard lock(mutex_);
  return running_ ? running_->job->LatestEvent() : std::nullopt;
}

void Trainer::Work(const std::stop_token& stop) {
  while (const std::optional<Entry> entry = WaitForEntry(stop)) {
    absl::StatusOr<v1::TrainResponse> result = Run(*entry, stop);
    Log(result);
    {
      // Before anyone hears of the end, so that their next request does not join this job.
      const std::lock_guard lock(mutex_);
      running_.reset();
    }
    entry->job->Finish(std::move(result));
    // Training needs far more memory than serving, and the allocator would keep it.
    malloc_trim(0);
  }
}

// After a stop, it hands out the jobs that still wait, so that each is ended, and then none.
std::optional<Trainer::Entry> Trainer::WaitForEntry(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!submitted_.wait(lock, stop, [this] { return !waiting_.empty(); })) return std::nullopt;
  running_ = std::move(waiting_.front());
  waiting_.pop_front();
  return running_;
}

absl::StatusOr<v1::TrainResponse> Trainer::Run(const Entry& entry,
                                               const std::stop_token& stop) const {
  if (stop.stop_requested()) return Stopped();
  absl::StatusOr<v1::TrainResponse> result;
  const absl::Status status = CatchExceptions([&] {
    RunInBackgroundArena(threads_,
                         [&] { result = builder_.Build(entry.request, *entry.job, stop); });
    return result.status();
  });
  if (status.ok()) return result;
  return absl::IsCancelled(status) ? Stopped() : status;
}

}  // namespace whatsit::server
