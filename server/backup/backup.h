#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/model/chunk.h"

// A backup: all that a database holds, as one sequence of bytes that no SQL engine has a part in.

namespace whatsit::server {

// Gives pieces of any size, each valid until the next call, up to an empty one.
using ByteSource = absl::FunctionRef<std::string_view()>;
// Takes pieces of any size. Its first failure ends the writing.
using ByteSink = absl::FunctionRef<absl::Status(std::string_view)>;

struct BackupSummary {
  int object_count = 0;
  int view_count = 0;
  int model_count = 0;
  std::optional<int> active_version;
  // What an operator should know, such as that a picture was already damaged in the database.
  std::vector<std::string> warnings;
};

// Checks every byte, and that the records agree with each other. InvalidArgument if the bytes are
// of another kind, damaged, cut short or inconsistent; FailedPrecondition if the format is newer
// than this release. `check_format` is shown each model's first chunk, and may refuse it.
absl::StatusOr<BackupSummary> CheckBackup(
    ByteSource read, const std::function<absl::Status(const Chunk&)>& check_format = {});

}  // namespace whatsit::server
