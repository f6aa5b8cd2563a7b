#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "server/observe/log.h"
#include "server/rpc/backend.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {

// Takes in the views of one upload. It gathers them into batches, each checked in parallel and
// stored in one transaction, so that memory is bounded and the disk is not waited for per view.
//
// A bad view gets a rejection as its result. A failure is the server's or the caller's leaving, and
// ends the upload.
class ViewIntake {
 public:
  // `on_stored` is told what each batch has changed, once that is durable.
  ViewIntake(const Backend& backend, Patience patience, std::function<void(LogFields)> on_stored)
      : backend_(backend), patience_(std::move(patience)), on_stored_(std::move(on_stored)) {}

  // Takes the next view, or the reason why it could not be read.
  absl::Status Add(absl::StatusOr<v1::AddObjectsRequest> view);

  // Stores the rest, and returns one result per Add.
  absl::StatusOr<v1::AddObjectsResponse> Finish() &&;

 private:
  absl::Status StoreBatch();

  Backend backend_;
  Patience patience_;
  std::function<void(LogFields)> on_stored_;
  std::vector<absl::StatusOr<v1::AddObjectsRequest>> batch_;
  std::vector<Allowance::Share> held_;
  size_t batch_bytes_ = 0;
  v1::AddObjectsResponse response_;
};

}  // namespace whatsit::server
