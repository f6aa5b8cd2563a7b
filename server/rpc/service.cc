#include "server/rpc/service.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <string>
#include <utility>

#include "server/convert/exceptions.h"
#include "server/rpc/recognize.h"
#include "server/training/events.h"

namespace whatsit::server {
namespace {

// A message travels in a header of at most 8 KiB, in which a byte may take three.
constexpr size_t kMaxStatusMessageBytes = 2000;

absl::Status Relay(const TrainingJob& job, const grpc::ServerContext& context,
                   grpc::ServerWriter<v1::TrainResponse>& writer) {
  return job.Follow([&](const v1::TrainResponse& event) { writer.Write(event); },
                    [&] { return context.IsCancelled(); });
}

absl::StatusOr<v1::ServerStatus> ReadStatus(const ObjectStore& objects, const ModelStore& models,
                                            const Registry& registry, const Trainer& trainer) {
  v1::ServerStatus status;
  status.set_server_version(WHATSIT_VERSION);
  // First, so that a status without a training has that training's model.
  if (const auto job = trainer.Current()) {
    *status.mutable_training() = job->LatestEvent().value_or(QueuedEvent());
  }
  ASSIGN_OR_RETURN(const ObjectCounts counts, objects.Count());
  status.set_object_count(counts.objects);
  status.set_view_count(counts.views);
  if (const std::optional<int> active = registry.ActiveVersion()) status.set_model_version(*active);
  ASSIGN_OR_RETURN(const std::vector<ModelEntry> entries, models.All());
  status.set_model_count(entries.size());
  status.set_pinned(std::ranges::any_of(entries, &v1::Model::pinned, &ModelEntry::record));
  ASSIGN_OR_RETURN(const int64_t revision, objects.Revision());
  const auto is_up_to_date = [&](const ModelEntry& entry) {
    return entry.data_revision == revision &&
           (status.pinned() || entry.record.version() == status.model_version());
  };
  status.set_needs_training(counts.views > 0 && std::ranges::none_of(entries, is_up_to_date));
  for (const std::string& warning : registry.Warnings()) status.add_warnings(warning);
  return status;
}

}  // namespace

ObjectDatabaseService::ObjectDatabaseService(ObjectStore* objects, const ModelStore* models,
                                             Registry* registry, Trainer* trainer, int threads)
    : objects_(objects),
      models_(models),
      registry_(registry),
      trainer_(trainer),
      recognition_slots_(threads) {}

grpc::Status ObjectDatabaseService::Handle(absl::FunctionRef<absl::Status()> body) {
  const absl::Status status = CatchExceptions(body);
  if (status.ok()) return grpc::Status::OK;
  const std::string message(status.message().substr(0, kMaxStatusMessageBytes));
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsResourceExhausted(status)) {
    spdlog::error("a call failed: {}", message);
  }
  // The two libraries number their codes alike.
  return {static_cast<grpc::StatusCode>(status.code()), message};
}

grpc::Status ObjectDatabaseService::Recognize(grpc::ServerContext* /*context*/,
                                              const v1::RecognizeRequest* request,
                                              v1::RecognizeResponse* response) {
  return Handle([&]() -> absl::Status {
    // Before taking a slot, because an older version may have to be loaded.
    ASSIGN_OR_RETURN(const Snapshot snapshot, registry_->Get(request->model()));
    const std::lock_guard slot(recognition_slots_);
    return server::Recognize(*request, snapshot, *response);
  });
}

grpc::Status ObjectDatabaseService::Train(grpc::ServerContext* context,
                                          const v1::TrainRequest* request,
                                          grpc::ServerWriter<v1::TrainResponse>* writer) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const auto job, trainer_->Submit(*request));
    return Relay(*job, *context, *writer);
  });
}

grpc::Status ObjectDatabaseService::FollowTraining(grpc::ServerContext* context,
                                                   const v1::FollowTrainingRequest* /*request*/,
                                                   grpc::ServerWriter<v1::TrainResponse>* writer) {
  return Handle([&]() -> absl::Status {
    const auto job = trainer_->Current();
    return job == nullptr ? absl::OkStatus() : Relay(*job, *context, *writer);
  });
}

grpc::Status ObjectDatabaseService::CancelTraining(grpc::ServerContext* context,
                                                   const v1::CancelTrainingRequest* /*request*/,
                                                   v1::CancelTrainingResponse* response) {
  return Handle([&]() -> absl::Status {
    if (const auto job = trainer_->CancelCurrent()) {
      const absl::Status end =
          job->Follow([](const v1::TrainResponse&) {}, [&] { return context->IsCancelled(); });
      response->set_cancelled(absl::IsCancelled(end));
    }
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::GetStatus(grpc::ServerContext* /*context*/,
                                              const v1::GetStatusRequest* /*request*/,
                                              v1::ServerStatus* response) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(*response, ReadStatus(*objects_, *models_, *registry_, *trainer_));
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
