#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cli/sources/source.h"

namespace whatsit::cli {

// The inputs of every source, in order, with the flags applied. A source that is unusable as a
// whole becomes one input with a `problem`, so that it fails in its place and stops no other.
absl::StatusOr<std::vector<Input>> GatherInputs(const InputOptions& options, Console& console);

}  // namespace whatsit::cli
