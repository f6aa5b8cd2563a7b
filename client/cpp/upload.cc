#include "client/cpp/upload.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "client/cpp/connection.h"
#include "proto/transport.h"

namespace whatsit::client {
namespace {

v1::ViewResult TooLarge() {
  v1::ViewResult result;
  result.set_outcome(v1::ViewResult::REJECTED);
  result.set_reason(absl::StrFormat("the view is larger than %d MiB; send a smaller picture",
                                    v1::kMaxMessageBytes >> 20));
  return result;
}

}  // namespace

Upload::Upload(std::shared_ptr<const Connection> connection) : connection_(std::move(connection)) {}

absl::Status Upload::Add(v1::AddObjectsRequest view) {
  if (!end_.ok()) return end_;
  const size_t bytes = view.ByteSizeLong();
  // Sending a message that is too large would end the stream for the good views too.
  if (bytes > v1::kMaxMessageBytes) {
    if (!batch_.empty()) end_ = SendBatch();
    *response_.add_results() = TooLarge();
    return end_;
  }
  batch_.push_back(std::move(view));
  batch_bytes_ += bytes;
  if (batch_.size() >= v1::kBatchViews || batch_bytes_ >= v1::kBatchBytes) end_ = SendBatch();
  return end_;
}

absl::StatusOr<v1::AddObjectsResponse> Upload::Finish() {
  if (end_.ok() && !batch_.empty()) end_ = SendBatch();
  if (!end_.ok()) return end_;
  end_ = absl::FailedPreconditionError("the upload has finished; start another");
  return std::move(response_);
}

absl::Status Upload::SendBatch() {
  v1::AddObjectsResponse stored;
  absl::Status status = connection_->Run([&](Connection::Stub& stub, grpc::ClientContext& context) {
    const auto writer = stub.AddObjects(&context, &stored);
    for (const v1::AddObjectsRequest& view : batch_) {
      if (!writer->Write(view)) break;
    }
    writer->WritesDone();
    return Outcome{writer->Finish(), Repeat::kAlways};
  });
  if (!status.ok()) return status;
  if (std::cmp_not_equal(stored.results_size(), batch_.size())) {
    return absl::InternalError("the server did not account for every view; repeat the upload");
  }
  response_.MergeFrom(stored);
  batch_.clear();
  batch_bytes_ = 0;
  return absl::OkStatus();
}

}  // namespace whatsit::client
