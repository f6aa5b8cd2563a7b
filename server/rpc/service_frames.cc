#include <thread>
#include <utility>

#include "server/admission/mailbox.h"
#include "server/convert/exceptions.h"
#include "server/rpc/recognizer.h"
#include "server/rpc/service.h"
#include "server/rpc/watcher.h"

namespace whatsit::server {
namespace {

using WatchStream = grpc::ServerReaderWriter<v1::WatchResponse, v1::WatchRequest>;

struct ReceivedFrame {
  int64_t index = 0;
  absl::StatusOr<v1::WatchRequest> request;
  Allowance::Share bytes;
};

ReceivedFrame Hold(int64_t index, absl::StatusOr<v1::WatchRequest> request, Allowance& bytes) {
  absl::StatusOr<Allowance::Share> share = bytes.Take(request.ok() ? request->ByteSizeLong() : 0);
  if (!share.ok()) return {index, share.status()};
  return {index, std::move(request), *std::move(share)};
}

// As fast as they come, or stale frames would queue up in the network's buffers.
absl::Status ReceiveFrames(WatchStream& stream, Allowance& bytes, Mailbox<ReceivedFrame>& newest) {
  for (int64_t index = 0;; ++index) {
    auto request = ReadMessage<v1::WatchRequest>(stream);
    if (!request) return absl::OkStatus();
    newest.Put(Hold(index, *std::move(request), bytes));
  }
}

// The frame is taken only when its turn has come, and both are let go before the response is sent.
absl::StatusOr<v1::WatchResponse> LookAtNewest(Mailbox<ReceivedFrame>& newest, Gate& turns,
                                               const Call& call, Watcher& watcher) {
  RETURN_IF_ERROR(call.Reauthorise());
  ASSIGN_OR_RETURN(const Gate::Pass turn, turns.Enter(0, call.patience()));
  const ReceivedFrame frame = newest.Take();
  return watcher.Look(frame.index, frame.request, call.patience());
}

absl::Status AnswerFrames(WatchStream& stream, const Call& call, const Backend& backend,
                          Mailbox<ReceivedFrame>& newest) {
  Watcher watcher(backend);
  while (newest.Wait()) {
    ASSIGN_OR_RETURN(const v1::WatchResponse response,
                     LookAtNewest(newest, backend.admission->watch_turns, call, watcher));
    if (!stream.Write(response)) return absl::CancelledError("the caller left");
  }
  return absl::OkStatus();
}

}  // namespace

grpc::Status ObjectDatabaseService::Recognize(grpc::ServerContext* context,
                                              const v1::RecognizeRequest* request,
                                              v1::RecognizeResponse* response) {
  return Handle(__func__, context, [&](const Call& call) {
    return server::Recognize(backend_, *request, call.patience(), *response);
  });
}

grpc::Status ObjectDatabaseService::Watch(grpc::ServerContext* context, WatchStream* stream) {
  return Handle(__func__, context, [&](const Call& call) {
    Mailbox<ReceivedFrame> newest;
    absl::Status received;
    std::jthread receiver([&] {
      received = CatchExceptions(
          [&] { return ReceiveFrames(*stream, backend_.admission->stream_bytes, newest); });
      newest.Close();
    });
    const absl::Status answered =
        CatchExceptions([&] { return AnswerFrames(*stream, call, backend_, newest); });
    if (!answered.ok()) call.Abort(answered);
    receiver.join();
    return answered.ok() ? received : answered;
  });
}

}  // namespace whatsit::server
