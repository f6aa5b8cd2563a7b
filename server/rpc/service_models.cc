#include <spdlog/spdlog.h>

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "server/store/names.h"
#include "server/rpc/paging.h"
#include "server/rpc/service.h"

namespace whatsit::server {
namespace {

// Well within what a gRPC client receives by default.
constexpr size_t kPieceBytes = 1 << 20;

// An empty name would stand for the active model, which a call that changes something must name.
absl::Status RequireModel(const std::string& name) {
  if (!name.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("the model is missing; give its version or a label");
}

absl::Status Describe(const std::string& name, Registry& registry, const ModelStore& models,
                      v1::ModelDetails& details) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, registry.Inspect(name));
  ASSIGN_OR_RETURN(const ModelEntry entry, models.Get(snapshot.version));
  *details.mutable_model() = entry.record;
  if (snapshot.model == nullptr) return absl::OkStatus();
  for (const std::string& id : snapshot.model->ObjectIds()) {
    v1::Object& object = *details.add_objects();
    object.set_id(id);
    object.set_instance(snapshot.names->at(id).instance);
    object.set_category(snapshot.names->at(id).category);
  }
  return absl::OkStatus();
}

absl::Status CheckNames(const ObjectNames& names) {
  for (const auto& [id, name] : names) {
    RETURN_IF_ERROR(CheckName("instance", name.instance));
    if (!name.category.empty()) RETURN_IF_ERROR(CheckName("category", name.category));
    if (id.empty() || !std::ranges::all_of(id, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError("an object's id is not printable ASCII");
    }
  }
  return absl::OkStatus();
}

absl::Status Send(std::string_view bytes, grpc::ServerWriter<v1::ArchivePiece>& writer) {
  v1::ArchivePiece piece;
  for (size_t first = 0; first < bytes.size(); first += kPieceBytes) {
    *piece.mutable_data() = bytes.substr(first, kPieceBytes);
    if (!writer.Write(piece)) return absl::CancelledError("the caller left");
  }
  return absl::OkStatus();
}

absl::StatusOr<Archive> Receive(grpc::ServerReader<v1::ArchivePiece>& reader) {
  v1::ArchivePiece piece;
  return ReadArchive([&]() -> std::string_view {
    while (reader.Read(&piece)) {
      if (!piece.data().empty()) return piece.data();
    }
    return {};
  });
}

}  // namespace

grpc::Status ObjectDatabaseService::ListModels(grpc::ServerContext* /*context*/,
                                               const v1::ListModelsRequest* request,
                                               v1::ListModelsResponse* response) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const auto range, ToPageRange(request->page_size(), request->page_token()));
    return WritePage(models_->List(range), *response, *response->mutable_models());
  });
}

grpc::Status ObjectDatabaseService::GetModel(grpc::ServerContext* /*context*/,
                                             const v1::GetModelRequest* request,
                                             v1::ModelDetails* response) {
  return Handle([&]() -> absl::Status {
    return Describe(request->model(), *registry_, *models_, *response);
  });
}

grpc::Status ObjectDatabaseService::ActivateModel(grpc::ServerContext* /*context*/,
                                                  const v1::ActivateModelRequest* request,
                                                  v1::Model* response) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(RequireModel(request->model()));
    ASSIGN_OR_RETURN(*response, registry_->Activate(request->model()));
    spdlog::info("model {} is active{}", response->version(),
                 response->pinned() ? " and pinned" : "");
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::LabelModel(grpc::ServerContext* /*context*/,
                                               const v1::LabelModelRequest* request,
                                               v1::Model* response) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(RequireModel(request->model()));
    RETURN_IF_ERROR(CheckLabel(request->label()));
    ASSIGN_OR_RETURN(*response, registry_->Label(request->model(), request->label()));
    spdlog::info(R"(model {} has the label "{}")", response->version(), request->label());
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::DeleteLabel(grpc::ServerContext* /*context*/,
                                                const v1::DeleteLabelRequest* request,
                                                google::protobuf::Empty* /*response*/) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(registry_->DeleteLabel(request->label()));
    spdlog::info(R"(removed the label "{}")", request->label());
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::DeleteModel(grpc::ServerContext* /*context*/,
                                                const v1::DeleteModelRequest* request,
                                                google::protobuf::Empty* /*response*/) {
  return Handle([&]() -> absl::Status {
    RETURN_IF_ERROR(RequireModel(request->model()));
    RETURN_IF_ERROR(registry_->Delete(request->model()));
    spdlog::info("deleted model {}", request->model());
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::ExportModel(grpc::ServerContext* /*context*/,
                                                const v1::ExportModelRequest* request,
                                                grpc::ServerWriter<v1::ArchivePiece>* writer) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const Archive archive, registry_->Export(request->model()));
    return WriteArchive(archive, [&](std::string_view bytes) { return Send(bytes, *writer); });
  });
}

grpc::Status ObjectDatabaseService::ImportModel(grpc::ServerContext* /*context*/,
                                                grpc::ServerReader<v1::ArchivePiece>* reader,
                                                v1::ModelDetails* response) {
  return Handle([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const Archive archive, Receive(*reader));
    RETURN_IF_ERROR(WithContext(CheckNames(archive.names), "the exported model is refused"));
    ASSIGN_OR_RETURN(const v1::Model record, registry_->Import(archive));
    spdlog::info("imported model {}", record.version());
    return Describe(std::to_string(record.version()), *registry_, *models_, *response);
  });
}

}  // namespace whatsit::server
