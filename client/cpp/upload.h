#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::client {

class Connection;

// A stream of views on their way to the server; Client::StartUpload makes one. For one thread at a
// time. Destroying it before Finish cancels it, and the server may keep some of its views.
class Upload {
 public:
  explicit Upload(std::shared_ptr<const Connection> connection);
  Upload(Upload&&) noexcept;
  Upload& operator=(Upload&&) noexcept;
  ~Upload();

  // Sends a view, and waits only while the server is behind. It fails if the stream has broken, not
  // for a bad view: Finish reports those.
  absl::Status Add(const v1::AddObjectsRequest& view);

  // Waits until every view is durable, and returns one result per Add, in order.
  absl::StatusOr<v1::AddObjectsResponse> Finish();

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace whatsit::client
