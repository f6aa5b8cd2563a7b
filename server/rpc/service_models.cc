#include <string>

#include "server/rpc/model_details.h"
#include "server/rpc/paging.h"
#include "server/rpc/service.h"
#include "server/store/names.h"

namespace whatsit::server {
namespace {

// An empty name would stand for the active model, which a call that changes something must name.
absl::Status RequireModel(const std::string& name) {
  if (!name.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("the model is missing; give its version or a label");
}

}  // namespace

grpc::Status ObjectDatabaseService::ListModels(grpc::ServerContext* context,
                                               const v1::ListModelsRequest* request,
                                               v1::ListModelsResponse* response) {
  return Handle(__func__, context, [&](const Call&) -> absl::Status {
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(backend_.models->List(range), *response, *response->mutable_models());
  });
}

grpc::Status ObjectDatabaseService::GetModel(grpc::ServerContext* context,
                                             const v1::GetModelRequest* request,
                                             v1::ModelDetails* response) {
  return Handle(__func__, context, [&](const Call&) -> absl::Status {
    return WriteModelDetails(backend_, request->model(), *response);
  });
}

grpc::Status ObjectDatabaseService::ActivateModel(grpc::ServerContext* context,
                                                  const v1::ActivateModelRequest* request,
                                                  v1::Model* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    RETURN_IF_ERROR(RequireModel(request->model()));
    ASSIGN_OR_RETURN(*response, backend_.registry->Activate(request->model()));
    call.Record("activated a model",
                {{"model", request->model()}, {"version", response->version()}});
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::LabelModel(grpc::ServerContext* context,
                                               const v1::LabelModelRequest* request,
                                               v1::Model* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    RETURN_IF_ERROR(RequireModel(request->model()));
    RETURN_IF_ERROR(CheckLabel(request->label()));
    ASSIGN_OR_RETURN(*response, backend_.registry->Label(request->model(), request->label()));
    call.Record("labelled a model",
                {{"label", request->label()}, {"version", response->version()}});
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::DeleteLabel(grpc::ServerContext* context,
                                                const v1::DeleteLabelRequest* request,
                                                google::protobuf::Empty* /*response*/) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    RETURN_IF_ERROR(backend_.registry->DeleteLabel(request->label()));
    call.Record("removed a label", {{"label", request->label()}});
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::DeleteModel(grpc::ServerContext* context,
                                                const v1::DeleteModelRequest* request,
                                                google::protobuf::Empty* /*response*/) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    RETURN_IF_ERROR(RequireModel(request->model()));
    RETURN_IF_ERROR(backend_.registry->Delete(request->model()));
    call.Record("deleted a model", {{"model", request->model()}});
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
