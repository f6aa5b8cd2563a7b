#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "absl/functional/function_ref.h"

namespace whatsit::server {

// Interrupts a wait for a peer that has stalled.
class Watchdog {
 public:
  // `interrupt` is called at most once, on another thread, and makes the wait return.
  Watchdog(std::chrono::milliseconds timeout, std::function<void()> interrupt);
  ~Watchdog();

  // Returns what `wait` does. The time between such calls does not count.
  bool Guard(absl::FunctionRef<bool()> wait);

 private:
  using Clock = std::chrono::steady_clock;

  void SetAlarm(std::optional<Clock::time_point> alarm);
  // False if it was stopped first.
  bool AwaitAlarm();

  const std::chrono::milliseconds timeout_;
  std::mutex mutex_;
  std::condition_variable stopping_;
  bool stopped_ = false;
  std::optional<Clock::time_point> alarm_;
  // Last, so that it ends before what it uses.
  std::jthread thread_;
};

}  // namespace whatsit::server
