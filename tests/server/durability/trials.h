#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/server/durability/faulty_disk.h"
#include "tests/server/fake_engine.h"
#include "tests/server/site.h"

namespace whatsit::server {

enum class Fault {
  kKill,         // SIGKILL: what was written stays.
  kPowerCut,     // The same, and what was not synced is lost, in whole or in part.
  kFailedWrite,  // One write, truncation or sync fails.
  kFullDisk,     // Every write fails, until the step has ended.
};

// Plays an operator's day (add, train, label, activate, delete, restart, restore) with a fault in
// one step, and compares the site with one that had none.
class Trials {
 public:
  // Plays it once on a sound disk.
  Trials();

  int step_count() const { return static_cast<int>(steps_.size()); }
  FaultyDisk& disk() { return disk_; }

  // The seed picks the step, in turn, and the operation of the disk at which the fault strikes. OK
  // if a step that was acknowledged has had its whole effect and any other all or none of it, a
  // failure names its cause, the site opens unaided, and the rest of the day ends as it should.
  absl::Status Run(Fault fault, int seed);

  // How many runs were struck within their step, and not just after it.
  int struck_count() const { return struck_count_; }

 private:
  struct Step {
    std::string name;
    // Empty for a start.
    std::function<absl::Status(Site&)> act;
    // On a sound disk.
    int operation_count = 0;
    std::string state_after;
  };
  struct Day;
  struct Plan;

  static std::vector<Step> Script(const std::string& backup);
  absl::Status Play(Day& day, int first, int end);
  // Both return whether the step was acknowledged.
  absl::StatusOr<bool> Crash(Day& day, Plan& plan);
  [[noreturn]] void PlayAndDie(Day& day, Plan& plan, int acknowledgements);
  absl::StatusOr<bool> Fail(Day& day, const Plan& plan);
  absl::Status Recover(Day& day, int step, bool acknowledged);

  FaultyDisk disk_;
  FakeEngine fake_;
  std::vector<Step> steps_;
  int struck_count_ = 0;
};

}  // namespace whatsit::server
