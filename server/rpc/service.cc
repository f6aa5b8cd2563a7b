#include "server/rpc/service.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <string>
#include <utility>

#include "server/convert/exceptions.h"
#include "server/rpc/names.h"
#include "server/rpc/paging.h"
#include "server/rpc/recognize.h"
#include "server/rpc/view_intake.h"

namespace whatsit::server {
namespace {

// A message travels in a header of at most 8 KiB, in which a byte may take three.
constexpr size_t kMaxStatusMessageBytes = 2000;

// Runs the body of a handler, and logs a failure that is the server's own.
grpc::Status Handle(absl::FunctionRef<absl::Status()> body) {
  const absl::Status status = CatchExceptions(body);
  if (status.ok()) return grpc::Status::OK;
  const std::string message(status.message().substr(0, kMaxStatusMessageBytes));
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsResourceExhausted(status)) {
    spdlog::error("a call failed: {}", message);
  }
  // The two libraries number their codes alike.
  return {static_cast<grpc::StatusCode>(status.code()), message};
}

// Nothing at the end of the stream.
std::optional<absl::StatusOr<v1::AddObjectsRequest>> ReadView(
    grpc::ServerReader<v1::AddObjectsRequest>& reader) {
  v1::AddObjectsRequest view;
  if (reader.Read(&view)) return view;
  // Read also fails for a message that does not parse, but then it leaves a part of it behind.
  if (view.ByteSizeLong() == 0) return std::nullopt;
  return absl::InvalidArgumentError("the view cannot be read; its names must be UTF-8 text");
}

void LogUpload(const v1::AddObjectsResponse& response, const std::string& peer) {
  const auto count = [&](v1::ViewResult::Outcome outcome) {
    return std::ranges::count(response.results(), outcome, &v1::ViewResult::outcome);
  };
  spdlog::info("views from {}: {} added, {} updated, {} rejected", peer,
               count(v1::ViewResult::ADDED), count(v1::ViewResult::UPDATED),
               count(v1::ViewResult::REJECTED));
}

absl::StatusOr<v1::ServerStatus> ReadStatus(const ObjectStore& objects, const ModelStore& models,
                                            const Registry& registry, const Trainer& trainer) {
  v1::ServerStatus status;
  status.set_server_version(WHATSIT_VERSION);
  ASSIGN_OR_RETURN(const ObjectCounts counts, objects.Count());
  status.set_object_count(counts.objects);
  status.set_view_count(counts.views);
  ASSIGN_OR_RETURN(const int model_count, models.Count());
  status.set_model_count(model_count);
  status.set_needs_training(counts.views > 0);
  if (const absl::StatusOr<Snapshot> active = registry.Active(); active.ok()) {
    status.set_model_version(active->version);
    ASSIGN_OR_RETURN(const ModelEntry entry, models.Get(active->version));
    ASSIGN_OR_RETURN(const int64_t revision, objects.Revision());
    status.set_needs_training(revision != entry.data_revision);
  }
  if (auto event = trainer.Progress()) *status.mutable_training() = *std::move(event);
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

grpc::Status ObjectDatabaseService::Recognize(grpc::ServerContext* /*context*/,
                                              const v1::RecognizeRequest* request,
                                              v1::RecognizeResponse* response) {
  return Handle([&]() -> absl::Status {
    // Before taking a slot, because an older version may have to be loaded.
    ASSIGN_OR_RETURN(const Snapshot snapshot, ChooseModel(*request, *registry_));
    const std::lock_guard slot(recognition_slots_);
    return server::Recognize(*request, snapshot, *response);
  });
}

grpc::Status ObjectDatabaseService::AddObjects(grpc::ServerContext* context,
                                               grpc::ServerReader<v1::AddObjectsRequest>* reader,
                                               v1::AddObjectsResponse* response) {
  return Handle([&]() -> absl::Status {
    ViewIntake intake(objects_, registry_);
    while (auto view = ReadView(*reader)) RETURN_IF_ERROR(intake.Add(*std::move(view)));
    ASSIGN_OR_RETURN(*response, std::move(intake).Finish());
    LogUpload(*response, context->peer());
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::Train(grpc::ServerContext* context,
                                          const v1::TrainRequest* request,
                                          grpc::ServerWriter<v1::TrainResponse>* writer) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const auto job, trainer_->Submit(*request));
    return job->Follow([&](const v1::TrainResponse& event) { writer->Write(event); },
                       [&] { return context->IsCancelled(); });
  });
}

grpc::Status ObjectDatabaseService::ListObjects(grpc::ServerContext* /*context*/,
                                                const v1::ListObjectsRequest* request,
                                                v1::ListObjectsResponse* response) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(objects_->ListObjects(range), *response, *response->mutable_objects());
  });
}

grpc::Status ObjectDatabaseService::ListViews(grpc::ServerContext* /*context*/,
                                              const v1::ListViewsRequest* request,
                                              v1::ListViewsResponse* response) {
  return Handle([&]() -> absl::Status {
    const std::string& instance = request->instance();
    if (!instance.empty()) RETURN_IF_ERROR(CheckName("instance", instance));
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(objects_->ListViews(instance, range), *response, *response->mutable_views());
  });
}

grpc::Status ObjectDatabaseService::GetView(grpc::ServerContext* /*context*/,
                                            const v1::GetViewRequest* request, v1::View* response) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(*response, objects_->GetView(request->id()));
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::ListModels(grpc::ServerContext* /*context*/,
                                               const v1::ListModelsRequest* request,
                                               v1::ListModelsResponse* response) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(models_->List(range), *response, *response->mutable_models());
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
