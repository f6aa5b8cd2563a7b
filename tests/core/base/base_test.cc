#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <set>

#include "core/base/angles.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Lt;
using ::testing::UnorderedElementsAre;

constexpr int kDraws = 100'000;

// Four standard deviations of a count.
auto IsAbout(double count) {
  return AllOf(Ge(count - 4 * std::sqrt(count)), Lt(count + 4 * std::sqrt(count)));
}

TEST(Random, GivesTheReferenceSequenceOfSplitMix64) {
  Random random(0);
  EXPECT_EQ(random.Bits(), 0xe220a8397b1dcdaf);
  EXPECT_EQ(random.Bits(), 0x6e789e6aa1b965f4);
  EXPECT_EQ(random.Bits(), 0x06c45d188009454f);
}

TEST(Random, UniformAndBelowFillTheirRangesEvenly) {
  Random random(1);
  std::array<double, 7> uniform{};
  std::array<double, 7> below{};
  for (int i = 0; i < kDraws; ++i) {
    ++uniform.at(std::floor(random.Uniform(-3, 4)) + 3);
    ++below.at(random.Below(7));
  }
  EXPECT_THAT(uniform, Each(IsAbout(kDraws / 7.0)));
  EXPECT_THAT(below, Each(IsAbout(kDraws / 7.0)));
}

TEST(Random, NormalFollowsTheNormalDistribution) {
  for (const double bound : {-3.0, -2.0, -1.0, 0.0, 0.5, 2.0}) {
    Random random(2);
    double count = 0;
    for (int i = 0; i < kDraws; ++i) count += random.Normal() < bound;
    EXPECT_THAT(count, IsAbout(kDraws * std::erfc(-bound / std::sqrt(2)) / 2)) << bound;
  }
}

TEST(Random, ChanceComesTrueAsOftenAsItSays) {
  Random random(3);
  double count = 0;
  for (int i = 0; i < kDraws; ++i) {
    count += random.Chance(0.2F);
    ASSERT_FALSE(random.Chance(0));
    ASSERT_TRUE(random.Chance(1));
  }
  EXPECT_THAT(count, IsAbout(0.2 * kDraws));
}

TEST(Random, SamplesEveryOrderedPairEquallyOften) {
  Random random(4);
  std::array<double, 16> counts{};
  for (int i = 0; i < kDraws; ++i) {
    const std::vector<int> pair = random.Sample(2, 4);
    ++counts.at(4 * pair.at(0) + pair.at(1));
  }
  for (int i = 0; i < 16; ++i) {
    EXPECT_NEAR(counts[i], i / 4 == i % 4 ? 0 : kDraws / 12.0, i / 4 == i % 4 ? 0 : 400);
  }
}

TEST(Random, SamplesNoMoreThanThereIs) {
  EXPECT_THAT(Random(5).Sample(9, 3), UnorderedElementsAre(0, 1, 2));
  EXPECT_TRUE(Random(5).Sample(9, 0).empty());
}

TEST(Random, ForksRepeatThemselvesAndShareNoNumbers) {
  std::set<uint64_t> seen;
  for (int seed = 0; seed < 20; ++seed) {
    const Random parent(seed);
    for (int stream = 0; stream < 20; ++stream) {
      EXPECT_EQ(parent.Fork(stream).Bits(), parent.Fork(stream).Bits());
      for (Random fork : {parent.Fork(stream), parent.Fork(stream).Fork(stream)}) {
        for (int i = 0; i < 10; ++i) ASSERT_TRUE(seen.insert(fork.Bits()).second);
      }
    }
  }
}

TEST(Angles, WrapIntoOneTurn) {
  EXPECT_EQ(WrapDegrees(-90), 270);
  EXPECT_EQ(WrapDegrees(360), 0);
  EXPECT_EQ(WrapDegrees(725), 5);
  for (const float awkward : {-1e-7F, -1e-30F, 359.99999F, 1e20F, -1e20F}) {
    EXPECT_THAT(WrapDegrees(awkward), AllOf(Ge(0), Lt(360))) << awkward;
  }
}

TEST(Angles, DifferAsTheirDirectionsDo) {
  Random random(6);
  for (int i = 0; i < 1000; ++i) {
    const float a = random.Uniform(-720, 720);
    const float b = random.Uniform(-720, 720);
    ASSERT_NEAR(DegreesBetween(a, b), std::acos(std::cos((a - b) * M_PI / 180)) * 180 / M_PI, 1e-3);
  }
  EXPECT_FLOAT_EQ(Radians(90), M_PI / 2);
  EXPECT_FLOAT_EQ(Degrees(M_PI), 180);
}

TEST(Parallel, CallsEachIndexOnce) {
  for (const int count : {0, 1, 2, 1001}) {
    std::vector<std::atomic<int>> calls(count);
    ParallelFor(count, [&](int index) { ++calls.at(index); });
    for (const int times : calls) ASSERT_EQ(times, 1);
  }
}

TEST(Parallel, MapKeepsTheOrderAndMovesItsValues) {
  const auto squares = ParallelMap(300, [](int i) { return std::make_unique<int>(i * i); });
  ASSERT_EQ(squares.size(), 300);
  for (int i = 0; i < 300; ++i) EXPECT_EQ(*squares[i], i * i);
}

TEST(Parallel, ReturnsAFailureFromAnyIndex) {
  for (const int bad : {0, 57, 99, 100}) {
    const absl::Status status = TryParallelFor(100, [&](int index) {
      return index == bad ? absl::NotFoundError("no picture") : absl::OkStatus();
    });
    EXPECT_EQ(status, bad < 100 ? absl::NotFoundError("no picture") : absl::OkStatus());
  }
}

TEST(Parallel, StartsNoCallAfterAFailure) {
  int calls = 0;
  tbb::task_arena(1).execute([&] {
    const auto third_fails = [&](int) {
      return ++calls == 3 ? absl::DataLossError("torn") : absl::OkStatus();
    };
    EXPECT_THAT(TryParallelFor(100, third_fails), FailsWith(absl::StatusCode::kDataLoss, "torn"));
  });
  EXPECT_EQ(calls, 3);
}

TEST(WithContext, PrefixesAFailureAndLeavesSuccessAlone) {
  EXPECT_EQ(WithContext(absl::NotFoundError("gone"), "a.png"), absl::NotFoundError("a.png: gone"));
  EXPECT_OK(WithContext(absl::OkStatus(), "a.png"));
}

}  // namespace
}  // namespace whatsit
