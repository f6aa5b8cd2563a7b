#include "tests/bench/benchmark.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "client/cli/sources/files.h"

namespace whatsit::bench {
namespace {

std::vector<Benchmark>& Registry() {
  static std::vector<Benchmark> benchmarks;
  return benchmarks;
}

}  // namespace

Context::Context(std::string name, Settings settings, std::vector<std::string> selection)
    : name_(std::move(name)), settings_(std::move(settings)), selection_(std::move(selection)) {}

bool Context::Wants(const std::string& part) const {
  return selection_.empty() || std::ranges::any_of(selection_, [&](const auto& wanted) {
           return IsWithin(name_ + "/" + part, wanted);
         });
}

absl::Status Context::Publish(const std::string& text) {
  std::cout << text << "\n" << std::flush;
  published_ += text + "\n";
  return cli::WriteFile(settings_.output_folder / (name_ + ".txt"), published_);
}

absl::Status Context::Publish(const std::string& figure, const Chart& chart) const {
  return cli::WriteFile(settings_.output_folder / (name_ + "-" + figure + ".svg"), ChartSvg(chart));
}

bool Register(Benchmark benchmark) {
  Registry().push_back(std::move(benchmark));
  std::ranges::sort(Registry(), {}, &Benchmark::name);
  return true;
}

const std::vector<Benchmark>& Benchmarks() { return Registry(); }

bool IsWithin(const std::string& name, const std::string& prefix) {
  return (name + "/").starts_with(prefix + "/");
}

void Announce(const std::string& step) { std::cerr << "  " << step << "\n"; }

}  // namespace whatsit::bench
