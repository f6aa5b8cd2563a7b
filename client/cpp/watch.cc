#include "client/cpp/watch.h"

#include <utility>

#include "client/cpp/connection.h"

namespace whatsit::client {

struct Watch::Stream {
  ~Stream() {
    if (end) return;
    context.TryCancel();
    call->Finish();
  }

  std::shared_ptr<const Connection> connection;
  grpc::ClientContext context;
  // Null if it could not be started.
  std::unique_ptr<grpc::ClientReaderWriter<v1::WatchRequest, v1::WatchResponse>> call;
  // For the thread that receives.
  std::optional<absl::Status> end;
};

Watch::Watch(std::shared_ptr<const Connection> connection) : stream_(std::make_unique<Stream>()) {
  if (absl::Status fault = connection->Prepare(stream_->context); fault.ok()) {
    stream_->call = connection->stub().Watch(&stream_->context);
  } else {
    stream_->end = std::move(fault);
  }
  stream_->connection = std::move(connection);
}

Watch::Watch(Watch&&) noexcept = default;
Watch& Watch::operator=(Watch&&) noexcept = default;
Watch::~Watch() = default;

bool Watch::Send(const v1::WatchRequest& frame) {
  return stream_->call != nullptr && stream_->call->Write(frame);
}

void Watch::Close() {
  if (stream_->call != nullptr) stream_->call->WritesDone();
}

absl::StatusOr<std::optional<v1::WatchResponse>> Watch::Receive() {
  if (!stream_->end) {
    if (v1::WatchResponse response; stream_->call->Read(&response)) return response;
    stream_->end = stream_->connection->Explain(stream_->call->Finish());
  }
  if (!stream_->end->ok()) return *stream_->end;
  return std::nullopt;
}

void Watch::Cancel() { stream_->context.TryCancel(); }

}  // namespace whatsit::client
