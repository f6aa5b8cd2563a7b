#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cli/sources/source.h"
#include "whatsit/v1/image.pb.h"

namespace whatsit::cli {

// The inputs of every source, in order, with the flags applied. A source that is unusable as a
// whole becomes one input with a `problem`, so that it fails in its place and stops no other.
absl::StatusOr<std::vector<Input>> GatherInputs(const InputOptions& options, Console& console);

// Reads an input's files, as they are, into the parts of a request.
absl::Status FillRequest(const Input& input, v1::Frame& frame, v1::Region& region);

// Tells the user of the inputs that fail, and keeps count.
class FailedInputs {
 public:
  // With `json`, each failure is also a line of the results.
  FailedInputs(Console& console, bool json) : console_(console), json_(json) {}

  void Report(const Input& input, const absl::Status& failure);

  size_t count() const { return count_; }
  // OK if none failed.
  absl::Status Summary(size_t input_count) const;

 private:
  Console& console_;
  bool json_;
  size_t count_ = 0;
};

}  // namespace whatsit::cli
