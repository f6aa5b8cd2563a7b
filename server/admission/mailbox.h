#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

namespace whatsit::server {

// Hands the newest item from one thread to another, and drops any that was not taken in time.
template <typename Item>
class Mailbox {
 public:
  void Put(Item item) {
    // Outlives the lock, since freeing a frame takes a while.
    std::optional<Item> stale;
    const std::lock_guard lock(mutex_);
    stale = std::exchange(item_, std::move(item));
    changed_.notify_one();
  }

  // Says that no more items follow.
  void Close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

  // Waits for an item. False if there will be none.
  bool Wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return item_ || closed_; });
    return item_.has_value();
  }

  // After Wait has said true.
  Item Take() {
    const std::lock_guard lock(mutex_);
    return *std::exchange(item_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Item> item_;
  bool closed_ = false;
};

}  // namespace whatsit::server
