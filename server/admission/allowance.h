#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

namespace whatsit::server {

// A fixed amount of something, such as seats or bytes, that is had at once or not at all. Safe to
// share between threads.
class Allowance {
 public:
  struct Return {
    void operator()(Allowance* allowance) const { allowance->taken_ -= amount; }
    int64_t amount;
  };
  // Gives its amount back when it is destroyed, which must be before the allowance is.
  using Share = std::unique_ptr<Allowance, Return>;

  // `what` follows the capacity in a refusal, as in "open uploads".
  Allowance(int64_t capacity, std::string what) : capacity_(capacity), what_(std::move(what)) {}

  // ResourceExhausted, and IsBusy, if less than `amount` is left.
  absl::StatusOr<Share> Take(int64_t amount = 1);

  int64_t capacity() const { return capacity_; }
  int64_t taken() const { return taken_; }

 private:
  const int64_t capacity_;
  const std::string what_;
  std::atomic<int64_t> taken_ = 0;
};

// Whether a failure is an Allowance's refusal. Unlike a full disk, that passes by itself.
bool IsBusy(const absl::Status& status);

}  // namespace whatsit::server
