#pragma once

#include <utility>

#include "absl/status/status.h"
#include "client/cli/shots.h"
#include "client/cli/terminal/console.h"

namespace whatsit::cli {

// Counts the inputs that were dealt with, and tells the user of those that failed.
class Tally {
 public:
  // With `json`, each failure is also a line of the results.
  Tally(Console& console, bool json) : console_(console), json_(json) {}

  void Pass() { ++passed_count_; }
  void Fail(const Shot& shot, const absl::Status& failure);

  size_t passed_count() const { return passed_count_; }
  size_t failed_count() const { return failed_count_; }
  // OK if none failed.
  absl::Status Summary() const;

 private:
  Console& console_;
  bool json_;
  size_t passed_count_ = 0;
  size_t failed_count_ = 0;
  std::pair<const Input*, absl::Status> last_cause_;
};

}  // namespace whatsit::cli
