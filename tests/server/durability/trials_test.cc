// Built twice: WHATSIT_ROUNDS is how many faults of each kind strike each step.

#include "tests/server/durability/trials.h"

#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit::server {
namespace {

constexpr int kRounds = WHATSIT_ROUNDS;

void ExpectNoLoss(Fault fault) {
  Trials trials;
  const int count = kRounds * trials.step_count();
  for (int seed = 0; seed < count; ++seed) EXPECT_OK(trials.Run(fault, seed));
  EXPECT_GT(trials.struck_count(), count / 3);
  testing::Test::RecordProperty("struck_within_a_step", trials.struck_count());
}

TEST(Durability, KillsLoseNothingAcknowledged) { ExpectNoLoss(Fault::kKill); }

TEST(Durability, PowerCutsLoseNothingAcknowledged) { ExpectNoLoss(Fault::kPowerCut); }

TEST(Durability, AFailedWriteIsNamedAndLosesNothing) { ExpectNoLoss(Fault::kFailedWrite); }

TEST(Durability, AFullDiskIsNamedAndLosesNothing) { ExpectNoLoss(Fault::kFullDisk); }

TEST(Durability, WithoutTheSyncPowerCutsDoLoseData) {
  Trials trials;
  trials.disk().IgnoreSyncs(true);
  int losses = 0;
  for (int seed = 0; seed < trials.step_count(); ++seed) {
    if (absl::IsDataLoss(trials.Run(Fault::kPowerCut, seed))) ++losses;
  }
  EXPECT_GT(losses, trials.step_count() / 2);
}

TEST(Durability, WhatAKilledServerLeftUnsyncedIsDurableOnceItIsAcknowledged) {
  const TemporaryFolder folder;
  FaultyDisk disk;
  FakeEngine fake;
  const auto open = [&] { return Site::Open(folder.path(), fake.engine()).value(); };
  const auto kill = [&](std::unique_ptr<Site>& site) {
    disk.SetHook([](FaultyDisk::Operation) { return SQLITE_IOERR; });
    site.reset();
    disk.SetHook({});
  };
  std::unique_ptr<Site> site = open();
  disk.IgnoreSyncs(true);
  ASSERT_OK(site->Add({GreyView("mug", 10)}));
  kill(site);
  disk.IgnoreSyncs(false);

  site = open();
  ASSERT_OK(site->Add({GreyView("mug", 10)}));
  kill(site);
  Random random(1);
  disk.CutPower(0, random);
  EXPECT_OK(open()->objects.GetObject("mug"));
}

}  // namespace
}  // namespace whatsit::server
