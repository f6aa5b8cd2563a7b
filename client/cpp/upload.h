#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::client {

class Connection;

// Views on their way to the server; Client::StartUpload makes one. For one thread at a time. They
// go in batches, each kept until the server has stored it, so an upload rides out a restart. If it
// is destroyed before Finish, the server has the batches that were full.
class Upload {
 public:
  explicit Upload(std::shared_ptr<const Connection> connection);

  // Takes a view, and sends the batch if that fills it. It fails if a batch could not be stored,
  // not for a bad view: Finish reports those.
  absl::Status Add(v1::AddObjectsRequest view);

  // Waits until every view is durable, and returns one result per Add, in order. A view that had
  // to be sent twice may count as updated.
  absl::StatusOr<v1::AddObjectsResponse> Finish();

 private:
  absl::Status SendBatch();

  std::shared_ptr<const Connection> connection_;
  std::vector<v1::AddObjectsRequest> batch_;
  size_t batch_bytes_ = 0;
  v1::AddObjectsResponse response_;
  // Why it takes no more views.
  absl::Status end_;
};

}  // namespace whatsit::client
