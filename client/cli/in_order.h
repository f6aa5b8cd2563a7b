#pragma once

#include <deque>
#include <functional>
#include <future>
#include <utility>

#include "absl/status/status.h"
#include "core/base/status.h"

namespace whatsit::cli {

// Runs up to `window` jobs at once, and hands their results to `consume` in order, on the calling
// thread. Start and Finish return a failure of `consume`, after which neither may be called.
//
// Each job has a thread of its own, not one of a pool sized to the cores, because it mostly waits.
template <typename Result>
class InOrder {
 public:
  InOrder(size_t window, std::function<absl::Status(Result)> consume)
      : window_(window), consume_(std::move(consume)) {}

  absl::Status Start(std::function<Result()> job) {
    RETURN_IF_ERROR(ConsumeAllBut(window_ - 1));
    running_.push_back(std::async(std::launch::async, std::move(job)));
    return absl::OkStatus();
  }

  absl::Status Finish() { return ConsumeAllBut(0); }

 private:
  absl::Status ConsumeAllBut(size_t count) {
    for (; running_.size() > count; running_.pop_front()) {
      RETURN_IF_ERROR(consume_(running_.front().get()));
    }
    return absl::OkStatus();
  }

  size_t window_;
  std::function<absl::Status(Result)> consume_;
  std::deque<std::future<Result>> running_;
};

}  // namespace whatsit::cli
