#pragma once

#include <condition_variable>
#include <mutex>

namespace whatsit::server {

// Lets a fixed number of threads work at once, while the rest wait. Hold a slot with
// std::lock_guard. (libstdc++ 12's std::counting_semaphore can lose a wake-up.)
class WorkSlots {
 public:
  explicit WorkSlots(int count) : free_(count) {}

  void lock() {
    std::unique_lock guard(mutex_);
    freed_.wait(guard, [this] { return free_ > 0; });
    --free_;
  }

  void unlock() {
    const std::lock_guard guard(mutex_);
    ++free_;
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  int free_;
};

}  // namespace whatsit::server
