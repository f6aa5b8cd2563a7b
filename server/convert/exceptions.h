#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace whatsit::server {

// Runs `body`, and turns what it throws into a failure. OpenCV and the allocator throw, and one
// request must not end the server.
absl::Status CatchExceptions(absl::FunctionRef<absl::Status()> body);

}  // namespace whatsit::server
