#include "server/admission/watchdog.h"

#include <utility>

namespace whatsit::server {

Watchdog::Watchdog(std::chrono::milliseconds timeout, std::function<void()> interrupt)
    : timeout_(timeout), thread_([this, interrupt = std::move(interrupt)] {
        if (AwaitAlarm()) interrupt();
      }) {}

Watchdog::~Watchdog() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  stopping_.notify_one();
}

bool Watchdog::Guard(absl::FunctionRef<bool()> wait) {
  SetAlarm(Clock::now() + timeout_);
  const bool result = wait();
  SetAlarm(std::nullopt);
  return result;
}

void Watchdog::SetAlarm(std::optional<Clock::time_point> alarm) {
  const std::lock_guard lock(mutex_);
  alarm_ = alarm;
}

bool Watchdog::AwaitAlarm() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    if (alarm_ && Clock::now() >= *alarm_) return true;
    // An alarm that is set meanwhile is due later than this, so setting it need not wake us.
    stopping_.wait_until(lock, alarm_.value_or(Clock::now() + timeout_));
  }
  return false;
}

}  // namespace whatsit::server
