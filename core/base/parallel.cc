#include "core/base/parallel.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <utility>

namespace whatsit {

void ParallelFor(int count, absl::FunctionRef<void(int)> body) {
  if (count == 1) {
    body(0);
  } else {
    tbb::parallel_for(0, count, body);
  }
}

absl::Status TryParallelFor(int count, absl::FunctionRef<absl::Status(int)> body) {
  std::atomic<bool> failed = false;
  absl::Status failure;
  ParallelFor(count, [&](int index) {
    if (failed) return;
    absl::Status status = body(index);
    if (!status.ok() && !failed.exchange(true)) failure = std::move(status);
  });
  return failure;
}

}  // namespace whatsit
