#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/report/chart.h"

// To add a benchmark, add one file to benchmarks/ that defines a constant by calling Register.

namespace whatsit::bench {

struct Settings {
  // Holds the image sets, such as coil-100/. Empty if there are none.
  std::filesystem::path data_folder;
  std::filesystem::path output_folder;
  // Use a few objects only: enough to see that all works, not to measure.
  bool quick = false;
  // Where a picture is dear, a large split asks about one in so many.
  int every = 8;
};

// One run of one benchmark.
class Context {
 public:
  // `selection` is what was asked for, such as "accuracy/eth-80"; none stands for all.
  Context(std::string name, Settings settings, std::vector<std::string> selection);

  const Settings& settings() const { return settings_; }

  // Whether to run a part, such as "coil-100/views8". Asking for "coil-100" covers it too.
  bool Wants(const std::string& part) const;

  // Prints `text`, and keeps all that was published as NAME.txt in the output folder.
  absl::Status Publish(const std::string& text);
  // Writes NAME-`figure`.svg there.
  absl::Status Publish(const std::string& figure, const Chart& chart) const;

 private:
  std::string name_;
  Settings settings_;
  std::vector<std::string> selection_;
  std::string published_;
};

struct Benchmark {
  std::string name;
  std::string summary;
  absl::Status (*run)(Context&) = nullptr;
  // What NAME/PART may select.
  std::vector<std::string> parts;
  // A slow one runs only when it is named.
  bool slow = false;
};

// Returns true.
bool Register(Benchmark benchmark);

// By name.
const std::vector<Benchmark>& Benchmarks();

// Whether `name` is `prefix`, or starts with it and a slash.
bool IsWithin(const std::string& name, const std::string& prefix);

// Says on standard error what is being done.
void Announce(const std::string& step);

}  // namespace whatsit::bench
