#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/cpp/client.h"
#include "tests/support/programs.h"

namespace whatsit::bench {

// Rendered objects, six to a category as in Lai's data set, and known by their numbers. Their
// pictures are small JPEGs without masks, which are cheap to make by the hundred thousand.
class FleetObject {
 public:
  explicit FleetObject(int number) : number_(number) {}

  std::string Instance() const;
  // On one ring or, if they divide evenly into rings of 32, on several.
  std::vector<v1::AddObjectsRequest> Views(int count) const;
  // From an angle that is not taught.
  v1::RecognizeRequest Question() const;

 private:
  int number_;
};

struct Lesson {
  // From the start of the upload to the first answer after the training.
  double seconds = 0;
  // Whether that answer named the object.
  bool named = false;
};

// A server with an empty database, and a client of it.
class Fleet {
 public:
  static absl::StatusOr<std::unique_ptr<Fleet>> Start();

  const client::Client& client() const { return *client_; }

  const std::string& address() const { return server_->address(); }

  absl::Status Restart(const std::vector<std::string>& server_flags = {});

  // Fails if a view is rejected.
  absl::Status Upload(const std::vector<v1::AddObjectsRequest>& views) const;
  // Objects 0 to `object_count` - 1. Returns the seconds spent uploading, without rendering.
  absl::StatusOr<double> UploadObjects(int object_count, int views_each) const;

  // Uploads an object, trains, and asks about it.
  absl::StatusOr<Lesson> Teach(const FleetObject& object, int view_count) const;

  absl::Status AwaitRefits() const;

  // Of the server's process.
  double CpuSeconds() const;
  double ResidentMegabytes() const;
  double WrittenMegabytes() const;

 private:
  Fleet() = default;

  TemporaryFolder folder_;
  std::unique_ptr<ServerProcess> server_;
  std::optional<client::Client> client_;
};

// The value that `percent` of them do not exceed. There is at least one.
double Percentile(std::vector<double> values, int percent);

}  // namespace whatsit::bench
