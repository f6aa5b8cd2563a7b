#include <string>
#include <utility>

#include "server/rpc/paging.h"
#include "server/rpc/service.h"
#include "server/rpc/view_intake.h"
#include "server/store/names.h"

namespace whatsit::server {

grpc::Status ObjectDatabaseService::AddObjects(grpc::ServerContext* context,
                                               grpc::ServerReader<v1::AddObjectsRequest>* reader,
                                               v1::AddObjectsResponse* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    ViewIntake intake(backend_, call.patience(),
                      [&](LogFields changes) { call.Record("stored views", std::move(changes)); });
    while (auto view = ReadMessage<v1::AddObjectsRequest>(*reader)) {
      RETURN_IF_ERROR(call.Reauthorise());
      RETURN_IF_ERROR(intake.Add(*std::move(view)));
    }
    ASSIGN_OR_RETURN(*response, std::move(intake).Finish());
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::ListObjects(grpc::ServerContext* context,
                                                const v1::ListObjectsRequest* request,
                                                v1::ListObjectsResponse* response) {
  return Handle(__func__, context, [&](const Call&) -> absl::Status {
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(backend_.objects->ListObjects(range), *response, *response->mutable_objects());
  });
}

grpc::Status ObjectDatabaseService::GetObject(grpc::ServerContext* context,
                                              const v1::GetObjectRequest* request,
                                              v1::Object* response) {
  return Handle(__func__, context, [&](const Call&) -> absl::Status {
    RETURN_IF_ERROR(CheckName("instance", request->instance()));
    ASSIGN_OR_RETURN(*response, backend_.objects->GetObject(request->instance()));
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::UpdateObject(grpc::ServerContext* context,
                                                 const v1::UpdateObjectRequest* request,
                                                 v1::Object* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    RETURN_IF_ERROR(CheckName("instance", request->instance()));
    if (request->has_new_instance()) RETURN_IF_ERROR(CheckName("new", request->new_instance()));
    if (!request->category().empty()) RETURN_IF_ERROR(CheckName("category", request->category()));
    ASSIGN_OR_RETURN(*response, backend_.objects->UpdateObject(*request));
    call.Record("updated an object", {{"instance", request->instance()},
                                      {"new_instance", response->instance()},
                                      {"category", response->category()}});
    return backend_.registry->RefreshNames();
  });
}

grpc::Status ObjectDatabaseService::DeleteObject(grpc::ServerContext* context,
                                                 const v1::DeleteObjectRequest* request,
                                                 google::protobuf::Empty* /*response*/) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    RETURN_IF_ERROR(CheckName("instance", request->instance()));
    RETURN_IF_ERROR(backend_.objects->DeleteObject(request->instance()));
    call.Record("deleted an object", {{"instance", request->instance()}});
    return backend_.registry->RefreshNames();
  });
}

grpc::Status ObjectDatabaseService::ListViews(grpc::ServerContext* context,
                                              const v1::ListViewsRequest* request,
                                              v1::ListViewsResponse* response) {
  return Handle(__func__, context, [&](const Call&) -> absl::Status {
    const std::string& instance = request->instance();
    if (!instance.empty()) RETURN_IF_ERROR(CheckName("instance", instance));
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(backend_.objects->ListViews(instance, range), *response,
                     *response->mutable_views());
  });
}

grpc::Status ObjectDatabaseService::GetView(grpc::ServerContext* context,
                                            const v1::GetViewRequest* request, v1::View* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    // Its size is not known before it is read, so only a few are read at once.
    ASSIGN_OR_RETURN(const Gate::Pass turn, backend_.admission->uploads.Enter(0, call.patience()));
    ASSIGN_OR_RETURN(*response, backend_.objects->GetView(request->id()));
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::DeleteView(grpc::ServerContext* context,
                                               const v1::DeleteViewRequest* request,
                                               google::protobuf::Empty* /*response*/) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    RETURN_IF_ERROR(backend_.objects->DeleteView(request->id()));
    call.Record("deleted a view", {{"view", request->id()}});
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
