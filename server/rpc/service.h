#pragma once

#include "absl/functional/function_ref.h"
#include "server/rpc/backend.h"
#include "server/rpc/call.h"
#include "whatsit/v1/object_database.grpc.pb.h"

namespace whatsit::server {

// The handlers of whatsit.v1.ObjectDatabase. None lets an exception out.
class ObjectDatabaseService final : public v1::ObjectDatabase::Service {
 public:
  using SenderOf = Sender (*)(const grpc::ServerContext&);

  // `doorkeeper` outlives the service.
  ObjectDatabaseService(const Backend& backend, Doorkeeper* doorkeeper, SenderOf sender_of)
      : backend_(backend), doorkeeper_(doorkeeper), sender_of_(sender_of) {}

  grpc::Status Train(grpc::ServerContext* context, const v1::TrainRequest* request,
                     grpc::ServerWriter<v1::TrainResponse>* writer) override;
  grpc::Status FollowTraining(grpc::ServerContext* context,
                              const v1::FollowTrainingRequest* request,
                              grpc::ServerWriter<v1::TrainResponse>* writer) override;
  grpc::Status CancelTraining(grpc::ServerContext* context,
                              const v1::CancelTrainingRequest* request,
                              v1::CancelTrainingResponse* response) override;
  grpc::Status GetStatus(grpc::ServerContext* context, const v1::GetStatusRequest* request,
                         v1::ServerStatus* response) override;

  // In service_frames.cc.
  grpc::Status Recognize(grpc::ServerContext* context, const v1::RecognizeRequest* request,
                         v1::RecognizeResponse* response) override;
  grpc::Status Watch(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::WatchResponse, v1::WatchRequest>* stream) override;

  // In service_objects.cc.
  grpc::Status AddObjects(grpc::ServerContext* context,
                          grpc::ServerReader<v1::AddObjectsRequest>* reader,
                          v1::AddObjectsResponse* response) override;
  grpc::Status ListObjects(grpc::ServerContext* context, const v1::ListObjectsRequest* request,
                           v1::ListObjectsResponse* response) override;
  grpc::Status GetObject(grpc::ServerContext* context, const v1::GetObjectRequest* request,
                         v1::Object* response) override;
  grpc::Status UpdateObject(grpc::ServerContext* context, const v1::UpdateObjectRequest* request,
                            v1::Object* response) override;
  grpc::Status DeleteObject(grpc::ServerContext* context, const v1::DeleteObjectRequest* request,
                            google::protobuf::Empty* response) override;
  grpc::Status ListViews(grpc::ServerContext* context, const v1::ListViewsRequest* request,
                         v1::ListViewsResponse* response) override;
  grpc::Status GetView(grpc::ServerContext* context, const v1::GetViewRequest* request,
                       v1::View* response) override;
  grpc::Status DeleteView(grpc::ServerContext* context, const v1::DeleteViewRequest* request,
                          google::protobuf::Empty* response) override;

  // In service_models.cc.
  grpc::Status ListModels(grpc::ServerContext* context, const v1::ListModelsRequest* request,
                          v1::ListModelsResponse* response) override;
  grpc::Status GetModel(grpc::ServerContext* context, const v1::GetModelRequest* request,
                        v1::ModelDetails* response) override;
  grpc::Status ActivateModel(grpc::ServerContext* context, const v1::ActivateModelRequest* request,
                             v1::Model* response) override;
  grpc::Status LabelModel(grpc::ServerContext* context, const v1::LabelModelRequest* request,
                          v1::Model* response) override;
  grpc::Status DeleteLabel(grpc::ServerContext* context, const v1::DeleteLabelRequest* request,
                           google::protobuf::Empty* response) override;
  grpc::Status DeleteModel(grpc::ServerContext* context, const v1::DeleteModelRequest* request,
                           google::protobuf::Empty* response) override;

  // In service_files.cc.
  grpc::Status ExportModel(grpc::ServerContext* context, const v1::ExportModelRequest* request,
                           grpc::ServerWriter<v1::ArchivePiece>* writer) override;
  grpc::Status ImportModel(grpc::ServerContext* context,
                           grpc::ServerReader<v1::ArchivePiece>* reader,
                           v1::ModelDetails* response) override;
  grpc::Status Backup(grpc::ServerContext* context, const v1::BackupRequest* request,
                      grpc::ServerWriter<v1::BackupResponse>* writer) override;
  grpc::Status Restore(grpc::ServerContext* context, grpc::ServerReader<v1::RestoreRequest>* reader,
                       v1::BackupSummary* response) override;

 private:
  // Every handler is one call of this, with its own name. It admits the call, runs the body, counts
  // the outcome, and logs a failure that is the server's own.
  grpc::Status Handle(const char* method, grpc::ServerContext* context,
                      absl::FunctionRef<absl::Status(const Call&)> body);

  const Backend backend_;
  Doorkeeper* doorkeeper_;
  SenderOf sender_of_;
};

}  // namespace whatsit::server
