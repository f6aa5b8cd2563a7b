#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace whatsit {

// Calls body(0) to body(count - 1) on the threads of the caller's oneTBB arena, and waits for them.
void ParallelFor(int count, absl::FunctionRef<void(int)> body);

// The same, but no more calls start after one has failed. Returns one of the failures.
absl::Status TryParallelFor(int count, absl::FunctionRef<absl::Status(int)> body);

}  // namespace whatsit
