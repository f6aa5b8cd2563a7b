#pragma once

#include "server/registry/registry.h"
#include "server/rpc/work_slots.h"
#include "server/training/trainer.h"
#include "whatsit/v1/object_database.grpc.pb.h"

namespace whatsit::server {

// The handlers of whatsit.v1.ObjectDatabase. None lets an exception out.
class ObjectDatabaseService final : public v1::ObjectDatabase::Service {
 public:
  // What the pointers point to outlives the service. At most `threads` recognitions run at once.
  ObjectDatabaseService(ObjectStore* objects, const ModelStore* models, Registry* registry,
                        Trainer* trainer, int threads);

  grpc::Status Recognize(grpc::ServerContext* context, const v1::RecognizeRequest* request,
                         v1::RecognizeResponse* response) override;
  grpc::Status AddObjects(grpc::ServerContext* context,
                          grpc::ServerReader<v1::AddObjectsRequest>* reader,
                          v1::AddObjectsResponse* response) override;
  grpc::Status Train(grpc::ServerContext* context, const v1::TrainRequest* request,
                     grpc::ServerWriter<v1::TrainResponse>* writer) override;
  grpc::Status ListObjects(grpc::ServerContext* context, const v1::ListObjectsRequest* request,
                           v1::ListObjectsResponse* response) override;
  grpc::Status ListViews(grpc::ServerContext* context, const v1::ListViewsRequest* request,
                         v1::ListViewsResponse* response) override;
  grpc::Status GetView(grpc::ServerContext* context, const v1::GetViewRequest* request,
                       v1::View* response) override;
  grpc::Status ListModels(grpc::ServerContext* context, const v1::ListModelsRequest* request,
                          v1::ListModelsResponse* response) override;
  grpc::Status GetStatus(grpc::ServerContext* context, const v1::GetStatusRequest* request,
                         v1::ServerStatus* response) override;

 private:
  ObjectStore* objects_;
  const ModelStore* models_;
  Registry* registry_;
  Trainer* trainer_;
  WorkSlots recognition_slots_;
};

}  // namespace whatsit::server
