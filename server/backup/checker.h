#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/backup/backup.h"
#include "server/backup/record.pb.h"

namespace whatsit::server {

// Checks that the records of a backup make a database that the server could have written. It keeps
// about 40 bytes for each view. Failures are InvalidArgument.
class BackupChecker {
 public:
  absl::Status Add(const backup::Record& record);
  absl::StatusOr<BackupSummary> Finish();

 private:
  // Rising.
  using Numbers = std::vector<int32_t>;

  absl::Status AddRecord(const backup::Record& record);
  absl::Status AddObject(const backup::Object& object);
  absl::Status AddContent(const backup::Content& content, const char* key_kind, Numbers& numbers,
                          int& damaged_count);
  absl::Status AddView(const backup::View& view);
  absl::Status AddModel(const backup::Model& model);
  absl::Status AddState(const backup::State& state);
  absl::Status AddRevision(int64_t revision);
  // For text that is the server's own making, and so is ASCII.
  absl::Status AddId(const char* kind, const std::string& id);
  void AddKey(const char* kind, const std::string& key);
  absl::Status CheckWhole();

  int last_kind_ = 0;
  Numbers objects_;
  Numbers taught_objects_;
  Numbers images_;
  Numbers views_;
  Numbers versions_;
  Numbers chunks_;
  // For each chunk that is used, a version that has it.
  std::map<int32_t, int32_t> user_of_chunk_;
  // By kind, the hashes of what must be unique.
  std::map<std::string, std::vector<size_t>> keys_;
  int64_t highest_revision_ = 0;
  std::optional<backup::State> state_;
  int damaged_images_ = 0;
  int damaged_chunks_ = 0;
};

}  // namespace whatsit::server
