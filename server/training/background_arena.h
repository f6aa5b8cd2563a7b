#pragma once

#include "absl/functional/function_ref.h"

namespace whatsit::server {

// Runs `body` in a oneTBB arena of `threads` threads, the caller's among them, all of which yield
// the processor to the process's other threads. Linux lets no thread take its priority back, so the
// caller stays in the background afterwards.
void RunInBackgroundArena(int threads, absl::FunctionRef<void()> body);

}  // namespace whatsit::server
