#include "client/cpp/upload.h"

#include <optional>
#include <utility>
#include <vector>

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

class Upload::Stream {
 public:
  explicit Stream(std::shared_ptr<const Connection> connection)
      : connection_(std::move(connection)),
        writer_(connection_->Open().AddObjects(&context_, &response_)) {}

  ~Stream() {
    if (end_) return;
    context_.TryCancel();
    writer_->Finish();
  }

  absl::Status Add(const v1::AddObjectsRequest& view) {
    if (!end_) {
      // Sending a message that is too large would end the stream for the good views too.
      const bool fits = view.ByteSizeLong() <= v1::kMaxMessageBytes;
      was_sent_.push_back(fits);
      if (!fits || writer_->Write(view)) return absl::OkStatus();
    }
    return End().ok() ? absl::FailedPreconditionError("the upload has finished; start another")
                      : End();
  }

  absl::StatusOr<v1::AddObjectsResponse> Finish() {
    if (!End().ok()) return End();
    v1::AddObjectsResponse all;
    auto next = response_.results().begin();
    for (const bool sent : was_sent_) {
      if (sent && next == response_.results().end()) {
        return absl::InternalError("the server did not account for every view; repeat the upload");
      }
      *all.add_results() = sent ? *next++ : TooLarge();
    }
    return all;
  }

 private:
  // Closes the stream, if it is open, and says how it ended.
  const absl::Status& End() {
    if (!end_) {
      writer_->WritesDone();
      end_ = connection_->Explain(writer_->Finish());
    }
    return *end_;
  }

  std::shared_ptr<const Connection> connection_;
  grpc::ClientContext context_;
  v1::AddObjectsResponse response_;
  std::unique_ptr<grpc::ClientWriter<v1::AddObjectsRequest>> writer_;
  std::vector<bool> was_sent_;
  std::optional<absl::Status> end_;
};

Upload::Upload(std::shared_ptr<const Connection> connection)
    : stream_(std::make_unique<Stream>(std::move(connection))) {}
Upload::Upload(Upload&&) noexcept = default;
Upload& Upload::operator=(Upload&&) noexcept = default;
Upload::~Upload() = default;

absl::Status Upload::Add(const v1::AddObjectsRequest& view) { return stream_->Add(view); }

absl::StatusOr<v1::AddObjectsResponse> Upload::Finish() { return stream_->Finish(); }

}  // namespace whatsit::client
