#pragma once

#include <cstddef>
#include <vector>

#include "server/registry/registry.h"
#include "server/store/object_store.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {

// Takes in the views of one upload. It gathers them into batches, each checked in parallel and
// stored in one transaction, so that memory is bounded and the disk is not waited for per view.
//
// A bad view gets a rejection as its result. A failure is the database's, and ends the upload.
class ViewIntake {
 public:
  // Both outlive the intake.
  ViewIntake(ObjectStore* objects, Registry* registry) : objects_(objects), registry_(registry) {}

  // Takes the next view, or the reason why it could not be read.
  absl::Status Add(absl::StatusOr<v1::AddObjectsRequest> view);

  // Stores the rest, and returns one result per Add.
  absl::StatusOr<v1::AddObjectsResponse> Finish() &&;

 private:
  absl::Status StoreBatch();

  ObjectStore* objects_;
  Registry* registry_;
  std::vector<absl::StatusOr<v1::AddObjectsRequest>> batch_;
  size_t batch_bytes_ = 0;
  v1::AddObjectsResponse response_;
};

}  // namespace whatsit::server
