#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"

namespace whatsit::server {

// For how long a caller wants its answer.
struct Patience {
  using Clock = std::chrono::steady_clock;

  // DeadlineExceeded or Cancelled, once the answer would reach nobody.
  absl::Status Check() const;

  Clock::time_point deadline = Clock::time_point::max();
  // May be empty.
  std::function<bool()> has_left;
};

// Lets a few threads work at once, on a bounded number of pixels, while the others wait. Safe to
// share between threads.
//
// First come, first served, but while the oldest has used up half of its time, the newest goes
// first. Otherwise, under a lasting overload, every piece of work would start just before its
// deadline and none would end in time.
class Gate {
 public:
  struct Leave {
    void operator()(Gate* gate) const;
    int64_t pixels;
  };
  // The right to work, until it is destroyed.
  using Pass = std::unique_ptr<Gate, Leave>;

  Gate(int slots, int64_t max_pixels);

  // Waits for a slot and room for the pixels. Fails as Patience::Check within a few hundredths of a
  // second, and with InvalidArgument at once if there could never be room.
  absl::StatusOr<Pass> Enter(int64_t pixels, const Patience& patience);

  struct Load {
    int working = 0;
    int waiting = 0;
    int64_t pixels = 0;
  };
  Load load() const;

 private:
  struct Waiter;

  // These need `mutex_`.
  Waiter* Next() const;
  void AdmitWaiters();
  void Release(int64_t pixels);

  const int slots_;
  const int64_t max_pixels_;

  mutable std::mutex mutex_;
  int working_ = 0;
  int64_t pixels_ = 0;
  std::list<Waiter*> waiters_;  // Oldest first.
};

}  // namespace whatsit::server
