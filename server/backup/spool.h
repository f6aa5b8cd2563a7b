#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace whatsit::server {

// Keeps a stream on disk, to be read once more. Its file has no name, and ends with it.
class Spool {
 public:
  static absl::StatusOr<Spool> Create(const std::filesystem::path& folder);

  // These two pass pieces on as a ByteSource does. After a failure they give the empty one.
  std::string_view Keep(std::string_view piece);
  std::string_view Replay();

  // Ends the keeping.
  absl::Status Rewind();

  // The first failure: ResourceExhausted if the disk is full.
  const absl::Status& status() const { return status_; }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  Spool() = default;
  void Check(bool succeeded);

  std::unique_ptr<std::FILE, Close> file_;
  std::string piece_;
  absl::Status status_;
};

}  // namespace whatsit::server
