#include <spdlog/spdlog.h>

#include <algorithm>
#include <string>
#include <utility>

#include "server/store/names.h"
#include "server/rpc/paging.h"
#include "server/rpc/service.h"
#include "server/rpc/view_intake.h"

namespace whatsit::server {
namespace {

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

}  // namespace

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

grpc::Status ObjectDatabaseService::ListObjects(grpc::ServerContext* /*context*/,
                                                const v1::ListObjectsRequest* request,
                                                v1::ListObjectsResponse* response) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(objects_->ListObjects(range), *response, *response->mutable_objects());
  });
}

grpc::Status ObjectDatabaseService::GetObject(grpc::ServerContext* /*context*/,
                                              const v1::GetObjectRequest* request,
                                              v1::Object* response) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(CheckName("instance", request->instance()));
    ASSIGN_OR_RETURN(*response, objects_->GetObject(request->instance()));
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::UpdateObject(grpc::ServerContext* /*context*/,
                                                 const v1::UpdateObjectRequest* request,
                                                 v1::Object* response) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(CheckName("instance", request->instance()));
    if (request->has_new_instance()) RETURN_IF_ERROR(CheckName("new", request->new_instance()));
    if (!request->category().empty()) RETURN_IF_ERROR(CheckName("category", request->category()));
    ASSIGN_OR_RETURN(*response, objects_->UpdateObject(*request));
    spdlog::info(R"("{}" is now "{}", in the category "{}")", request->instance(),
                 response->instance(), response->category());
    return registry_->RefreshNames();
  });
}

grpc::Status ObjectDatabaseService::DeleteObject(grpc::ServerContext* /*context*/,
                                                 const v1::DeleteObjectRequest* request,
                                                 google::protobuf::Empty* /*response*/) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(CheckName("instance", request->instance()));
    RETURN_IF_ERROR(objects_->DeleteObject(request->instance()));
    spdlog::info(R"(deleted "{}")", request->instance());
    return registry_->RefreshNames();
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

grpc::Status ObjectDatabaseService::DeleteView(grpc::ServerContext* /*context*/,
                                               const v1::DeleteViewRequest* request,
                                               google::protobuf::Empty* /*response*/) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(objects_->DeleteView(request->id()));
    spdlog::info("deleted the view {}", request->id());
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
