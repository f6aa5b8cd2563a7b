#include "server/admission/admission.h"

#include <atomic>
#include <future>
#include <random>
#include <thread>
#include <vector>

#include "server/admission/mailbox.h"
#include "server/admission/watchdog.h"
#include "tests/support/status_matchers.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;

Patience Within(Patience::Clock::duration time) {
  return {.deadline = Patience::Clock::now() + time};
}

// Returns once the caller is in the queue. `work` runs while it holds its pass.
std::future<absl::Status> Enqueue(
    Gate& gate, int64_t pixels, const Patience& patience,
    const std::function<void()>& work = [] {}) {
  const int waiting = gate.load().waiting;
  auto entered = std::async(std::launch::async, [=, &gate] {
    const absl::StatusOr<Gate::Pass> pass = gate.Enter(pixels, patience);
    if (pass.ok()) work();
    return pass.status();
  });
  while (gate.load().waiting == waiting) std::this_thread::yield();
  return entered;
}

TEST(Allowance, RefusesWhatIsNotLeftUntilItIsGivenBack) {
  Allowance bytes(10, "bytes");
  ASSERT_OK_AND_ASSIGN(Allowance::Share most, bytes.Take(7));
  EXPECT_THAT(bytes.Take(4), FailsWith(StatusCode::kResourceExhausted, "limit of 10 bytes"));
  EXPECT_TRUE(IsBusy(bytes.Take(4).status()));
  EXPECT_OK(bytes.Take(3));
  most.reset();
  EXPECT_OK(bytes.Take(10));
}

TEST(Gate, RefusesForGoodWhatCouldNeverFit) {
  const absl::Status refusal = Gate(1, 100).Enter(101, {}).status();
  EXPECT_THAT(refusal, FailsWith(StatusCode::kInvalidArgument, "--megapixels"));
  EXPECT_FALSE(IsBusy(refusal));
}

TEST(Gate, ServesInTheOrderOfArrival) {
  Gate gate(1, 100);
  Gate::Pass held = gate.Enter(1, {}).value();
  std::vector<int> order;
  std::vector<std::future<absl::Status>> callers(4);
  for (int caller = 0; caller < 4; ++caller) {
    callers[caller] = Enqueue(gate, 1, {}, [&order, caller] { order.push_back(caller); });
  }
  held.reset();
  callers.clear();
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3));
}

TEST(Gate, ALargeFrameWaitsForRoomAndHoldsUpNoSmallOne) {
  Gate gate(4, 100);
  Gate::Pass large = gate.Enter(60, {}).value();
  auto second_large = Enqueue(gate, 60, {});
  EXPECT_OK(gate.Enter(40, {}));
  EXPECT_EQ(gate.load().waiting, 1);
  large.reset();
  EXPECT_OK(second_large.get());
}

TEST(Gate, ExpiredAndCancelledCallersLeaveTheQueueWithoutASlot) {
  Gate gate(1, 100);
  const Gate::Pass held = gate.Enter(1, {}).value();
  EXPECT_THAT(gate.Enter(1, Within(milliseconds(5))), FailsWith(StatusCode::kDeadlineExceeded, ""));
  std::atomic<bool> left = false;
  auto cancelled = Enqueue(gate, 1, {.has_left = [&] { return left.load(); }});
  left = true;
  EXPECT_THAT(cancelled.get(), FailsWith(StatusCode::kCancelled, "left"));
  EXPECT_EQ(gate.load().waiting, 0);
}

TEST(Gate, TheNewestGoesFirstWhileTheOldestIsPastHalfItsTime) {
  Gate gate(1, 100);
  Gate::Pass held = gate.Enter(1, {}).value();
  std::vector<std::string> order;
  Patience patience = Within(milliseconds(3000));
  std::atomic<bool> late = false;
  patience.has_left = [&, deadline = patience.deadline] {
    late = Patience::Clock::now() > deadline - milliseconds(1200);
    late.notify_all();
    return false;
  };
  auto old = Enqueue(gate, 1, patience, [&] { order.emplace_back("old"); });
  auto middle = Enqueue(gate, 1, {}, [&] { order.emplace_back("middle"); });
  auto fresh = Enqueue(gate, 1, {}, [&] { order.emplace_back("fresh"); });
  late.wait(false);
  held.reset();
  old.wait();
  middle.wait();
  fresh.wait();
  EXPECT_EQ(order.front(), "fresh");
}

TEST(Admission, KeepsItsBoundsWhileCallersComeExpireAndLeave) {
  Admission admission(3, {.queue = 4, .megapixels = 1});
  std::atomic<int> working = 0;
  std::atomic<int> pixels_held = 0;
  std::atomic<int> served = 0;
  const auto call = [&](std::minstd_rand& random) {
    const auto seat = admission.seats(Lane::kRecognize).Take();
    if (!seat.ok()) return;
    Patience patience = Within(std::chrono::microseconds(random() % 2000));
    patience.has_left = [&] { return random() % 8 == 0; };
    const int pixels = static_cast<int>(random() % 600'000);
    const auto pass = admission.recognitions.Enter(pixels, patience);
    if (!pass.ok()) return;
    EXPECT_LE(++working, 3);
    EXPECT_LE(pixels_held += pixels, 1'000'000);
    std::this_thread::yield();
    pixels_held -= pixels;
    --working;
    ++served;
  };
  std::vector<std::jthread> callers(12);
  for (size_t seed = 0; seed < callers.size(); ++seed) {
    callers[seed] = std::jthread([&, seed] {
      std::minstd_rand random(seed + 1);
      for (int round = 0; round < 300; ++round) call(random);
    });
  }
  callers.clear();
  EXPECT_GT(served, 0);
  EXPECT_THAT(admission.recognitions.load(), testing::FieldsAre(0, 0, 0));
  EXPECT_EQ(admission.seats(Lane::kRecognize).taken(), 0);
}

TEST(Mailbox, HandsOverNewerAndNewerItemsAndAlwaysTheLast) {
  Mailbox<int> mailbox;
  const std::jthread sender([&] {
    for (int item = 1; item <= 1000; ++item) mailbox.Put(item);
    mailbox.Close();
  });
  int last = 0;
  while (mailbox.Wait()) {
    const int item = mailbox.Take();
    EXPECT_GT(item, last);
    last = item;
  }
  EXPECT_EQ(last, 1000);
}

TEST(Watchdog, InterruptsOnlyAWaitThatStalls) {
  std::promise<void> interrupted;
  Watchdog watchdog(milliseconds(200), [&] { interrupted.set_value(); });
  EXPECT_TRUE(watchdog.Guard([] { return true; }));
  const std::future<void> signal = interrupted.get_future();
  EXPECT_EQ(signal.wait_for(milliseconds(300)), std::future_status::timeout);
  EXPECT_FALSE(watchdog.Guard([&] {
    signal.wait();
    return false;
  }));
}

}  // namespace
}  // namespace whatsit::server
