#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <latch>
#include <thread>

#include "core/base/parallel.h"
#include "server/training/background_arena.h"

namespace whatsit::server {
namespace {

TEST(BackgroundArena, UsesAllOfItsThreadsAndLowersThoseAlone) {
  const auto niceness = [] { return getpriority(PRIO_PROCESS, gettid()); };
  const int before = niceness();
  const int threads = 3;
  std::vector<int> inside(threads);
  std::latch all_inside(threads);
  std::jthread([&] {
    RunInBackgroundArena(threads, [&] {
      ParallelFor(threads, [&](int index) {
        inside[index] = niceness();
        all_inside.arrive_and_wait();
      });
    });
  }).join();
  EXPECT_THAT(inside, testing::Each(std::min(before + 10, 19)));
  ParallelFor(100, [&](int) { EXPECT_EQ(niceness(), before); });
}

}  // namespace
}  // namespace whatsit::server
