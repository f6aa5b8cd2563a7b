#include "server/rpc/service.h"

#include <chrono>

#include "proto/transport.h"
#include "server/convert/exceptions.h"
#include "server/convert/failure_text.h"

namespace whatsit::server {
namespace {

bool IsTheServersFault(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsDataLoss(status) ||
         (absl::IsResourceExhausted(status) && !IsBusy(status));
}

absl::Status Relay(const TrainingJob& job, const Call& call,
                   grpc::ServerWriter<v1::TrainResponse>& writer) {
  return job.Follow([&](const v1::TrainResponse& event) { writer.Write(event); },
                    call.patience().has_left);
}

}  // namespace

grpc::Status ObjectDatabaseService::Handle(const char* method, grpc::ServerContext* context,
                                           absl::FunctionRef<absl::Status(const Call&)> body) {
  const auto start = std::chrono::steady_clock::now();
  const absl::Status status = CatchExceptions([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const Call call, Call::Admit(method, context, sender_of_(*context),
                                                  doorkeeper_, *backend_.admission));
    return body(call);
  });
  backend_.metrics->CountCall(method, status.code(), std::chrono::steady_clock::now() - start);
  if (IsBusy(status)) context->AddTrailingMetadata(v1::kBusyKey, "1");
  if (IsTheServersFault(status)) {
    Log(Severity::kError, "a call failed",
        {{"cause", FailureText(status)}, {"call", method}, {"peer", sender_of_(*context).peer}});
  }
  return ToGrpc(status);
}

grpc::Status ObjectDatabaseService::Train(grpc::ServerContext* context,
                                          const v1::TrainRequest* request,
                                          grpc::ServerWriter<v1::TrainResponse>* writer) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    ASSIGN_OR_RETURN(const auto job, backend_.trainer->Submit(*request));
    call.Record("asked for a training", {{"request", request->ShortDebugString()}});
    return Relay(*job, call, *writer);
  });
}

grpc::Status ObjectDatabaseService::FollowTraining(grpc::ServerContext* context,
                                                   const v1::FollowTrainingRequest* /*request*/,
                                                   grpc::ServerWriter<v1::TrainResponse>* writer) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    const auto job = backend_.trainer->Current();
    return job == nullptr ? absl::OkStatus() : Relay(*job, call, *writer);
  });
}

grpc::Status ObjectDatabaseService::CancelTraining(grpc::ServerContext* context,
                                                   const v1::CancelTrainingRequest* /*request*/,
                                                   v1::CancelTrainingResponse* response) {
  return Handle(__func__, context, [&](const Call& call) -> absl::Status {
    if (const auto job = backend_.trainer->CancelCurrent()) {
      call.Record("cancelled a training");
      const absl::Status end =
          job->Follow([](const v1::TrainResponse&) {}, call.patience().has_left);
      response->set_cancelled(absl::IsCancelled(end));
    }
    return absl::OkStatus();
  });
}

grpc::Status ObjectDatabaseService::GetStatus(grpc::ServerContext* context,
                                              const v1::GetStatusRequest* /*request*/,
                                              v1::ServerStatus* response) {
  return Handle(__func__, context, [&](const Call&) -> absl::Status {
    ASSIGN_OR_RETURN(*response, ReadStatus(backend_));
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
