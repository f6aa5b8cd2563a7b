#include "server/admission/gate.h"

#include <algorithm>
#include <condition_variable>

#include "absl/strings/str_format.h"

namespace whatsit::server {
namespace {

using Clock = Patience::Clock;

// A caller that leaves wakes nobody, so those who wait have to look.
constexpr std::chrono::milliseconds kLookInterval(25);

}  // namespace

absl::Status Patience::Check() const {
  if (Clock::now() >= deadline) return absl::DeadlineExceededError("the deadline has passed");
  if (has_left && has_left()) return absl::CancelledError("the caller left");
  return absl::OkStatus();
}

struct Gate::Waiter {
  int64_t pixels = 0;
  Clock::time_point half_time;
  bool admitted = false;
  std::condition_variable woken;
};

Gate::Gate(int slots, int64_t max_pixels) : slots_(slots), max_pixels_(max_pixels) {}

absl::StatusOr<Gate::Pass> Gate::Enter(int64_t pixels, const Patience& patience) {
  if (pixels > max_pixels_) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the images come to %.1f megapixels, and the server decodes at most %.1f at once; send "
        "smaller images or fewer masks, or raise its --megapixels",
        pixels * 1e-6, max_pixels_ * 1e-6));
  }
  absl::Status wanted = patience.Check();
  if (!wanted.ok()) return wanted;
  const Clock::time_point now = Clock::now();
  Waiter waiter{.pixels = pixels, .half_time = now + (patience.deadline - now) / 2};

  std::unique_lock lock(mutex_);
  waiters_.push_back(&waiter);
  AdmitWaiters();
  while (!waiter.admitted && wanted.ok()) {
    waiter.woken.wait_until(lock, std::min(patience.deadline, Clock::now() + kLookInterval));
    lock.unlock();
    wanted = patience.Check();
    lock.lock();
  }
  if (wanted.ok()) return Pass(this, {pixels});
  if (waiter.admitted) {
    Release(pixels);
  } else {
    waiters_.remove(&waiter);
  }
  return wanted;
}

void Gate::Leave::operator()(Gate* gate) const {
  const std::lock_guard lock(gate->mutex_);
  gate->Release(pixels);
}

Gate::Load Gate::load() const {
  const std::lock_guard lock(mutex_);
  return {.working = working_, .waiting = static_cast<int>(waiters_.size()), .pixels = pixels_};
}

Gate::Waiter* Gate::Next() const {
  if (working_ == slots_) return nullptr;
  const auto fits = [&](const Waiter* waiter) { return pixels_ + waiter->pixels <= max_pixels_; };
  const auto oldest = std::ranges::find_if(waiters_, fits);
  if (oldest == waiters_.end()) return nullptr;
  if (Clock::now() < (*oldest)->half_time) return *oldest;
  return *std::find_if(waiters_.rbegin(), waiters_.rend(), fits);
}

void Gate::AdmitWaiters() {
  while (Waiter* next = Next()) {
    waiters_.remove(next);
    ++working_;
    pixels_ += next->pixels;
    next->admitted = true;
    next->woken.notify_one();
  }
}

void Gate::Release(int64_t pixels) {
  --working_;
  pixels_ -= pixels;
  AdmitWaiters();
}

}  // namespace whatsit::server
