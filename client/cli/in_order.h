#pragma once

#include <deque>
#include <future>
#include <type_traits>

#include "absl/status/status.h"
#include "core/base/status.h"

namespace whatsit::cli {

// Runs produce(0) to produce(count - 1), up to `window` of them at once, and hands each result to
// consume(index, result) in order, on the calling thread. It stops at consume's first failure.
//
// Each call has a thread of its own, not one of a pool sized to the cores, because it mostly waits.
template <typename Produce, typename Consume>
absl::Status ForEachInOrder(size_t count, size_t window, Produce produce, Consume consume) {
  std::deque<std::future<std::invoke_result_t<Produce, size_t>>> running;
  for (size_t next = 0; next < count; ++next) {
    while (running.size() < window && next + running.size() < count) {
      running.push_back(std::async(std::launch::async, produce, next + running.size()));
    }
    RETURN_IF_ERROR(consume(next, running.front().get()));
    running.pop_front();
  }
  return absl::OkStatus();
}

}  // namespace whatsit::cli
