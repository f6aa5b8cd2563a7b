#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/entry.h"
#include "tests/bench/benchmark.h"

namespace whatsit::bench {

// Views to teach and views to ask, with absolute paths.
struct Split {
  std::vector<Entry> taught;
  std::vector<Entry> asked;
};

// Whether the data folder has a set, such as "coil-100". The set "rendered" is always there.
bool HasSet(const Settings& settings, const std::string& set);

// Reads SET/NAME-train.csv and SET/NAME-test.csv; `name` is "SET/NAME".
//
// The set "rendered" is first written under the output folder. Its 100 objects are five look-alikes
// in each of 20 categories, and it has these splits, all asked from 36 other angles:
//   views36, views8   taught from that many angles
//   open              four of each category taught from 18 angles; the fifth is a stranger
absl::StatusOr<Split> LoadSplit(const Settings& settings, const std::string& name);

// In the order of their first views.
std::vector<std::string> InstancesOf(const std::vector<Entry>& views);

// A manifest that lists `views`.
std::string ManifestText(const std::vector<Entry>& views);

}  // namespace whatsit::bench
