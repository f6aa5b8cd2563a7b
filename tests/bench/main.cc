#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "tests/bench/benchmark.h"

namespace whatsit::bench {
namespace {

namespace fs = std::filesystem;

constexpr char kUsage[] = R"(Usage: ./run bench [--quick] [NAME[/PART]...]

Runs the named benchmarks, or all but the slow ones, and keeps their tables and figures in
build/bench/. Pictures come from $WHATSIT_DATA or ../shared/data; without either, objects are
rendered. --quick uses only a few objects, to show that a benchmark works.

)";

std::string Help() {
  cli::Table table({{}, {}});
  for (const Benchmark& benchmark : Benchmarks()) {
    table.AddRow({benchmark.name, benchmark.summary + (benchmark.slow ? " (slow)" : "")});
    for (const std::string& part : benchmark.parts) table.AddRow({"", benchmark.name + "/" + part});
  }
  return kUsage + table.Text();
}

// The parts wanted of each benchmark, by its name. None stands for all.
using Selection = std::map<std::string, std::vector<std::string>>;

absl::Status Select(const std::string& word, Selection& selection) {
  const std::pair<std::string, std::string> path = absl::StrSplit(word, absl::MaxSplits('/', 1));
  const auto benchmark = std::ranges::find(Benchmarks(), path.first, &Benchmark::name);
  const auto is_selected = [&](const std::string& part) { return IsWithin(part, path.second); };
  if (benchmark == Benchmarks().end() ||
      (!path.second.empty() && std::ranges::none_of(benchmark->parts, is_selected))) {
    return absl::InvalidArgumentError("there is no benchmark '" + word + "'");
  }
  std::vector<std::string>& parts = selection[benchmark->name];
  if (!path.second.empty()) parts.push_back(path.second);
  return absl::OkStatus();
}

absl::StatusOr<fs::path> DataFolder() {
  const char* const chosen = std::getenv("WHATSIT_DATA");
  if (chosen == nullptr || *chosen == '\0') {
    return fs::is_directory(WHATSIT_DATA_FOLDER) ? fs::path(WHATSIT_DATA_FOLDER) : fs::path();
  }
  if (fs::is_directory(chosen)) return fs::absolute(chosen);
  return absl::NotFoundError(absl::StrCat("WHATSIT_DATA is ", chosen, ", which is not a folder"));
}

absl::Status RunSelected(const Selection& selection, bool quick) {
  ASSIGN_OR_RETURN(const fs::path data_folder, DataFolder());
  for (const Benchmark& benchmark : Benchmarks()) {
    const auto selected = selection.find(benchmark.name);
    if (selected == selection.end() && (benchmark.slow || !selection.empty())) continue;
    Context context(benchmark.name, {data_folder, WHATSIT_OUTPUT_FOLDER, quick},
                    selection.empty() ? std::vector<std::string>() : selected->second);
    RETURN_IF_ERROR(
        context.Publish(absl::StrCat("== ", benchmark.name, ": ", benchmark.summary,
                                     quick ? " (--quick: a few objects only)\n" : "\n")));
    RETURN_IF_ERROR(WithContext(benchmark.run(context), benchmark.name));
  }
  std::cout << "Tables and figures are in " WHATSIT_OUTPUT_FOLDER "\n";
  return absl::OkStatus();
}

int Main(const std::vector<std::string>& words) {
  Selection selection;
  bool quick = false;
  for (const std::string& word : words) {
    if (word == "--help" || word == "-h") {
      std::cout << Help();
      return 0;
    }
    if (word == "--quick") {
      quick = true;
    } else if (const absl::Status status = Select(word, selection); !status.ok()) {
      std::cerr << "bench: " << status.message() << "\n\n" << Help();
      return 2;
    }
  }
  const absl::Status status = RunSelected(selection, quick);
  if (!status.ok()) std::cerr << "bench: " << status.message() << "\n";
  return status.ok() ? 0 : 1;
}

}  // namespace
}  // namespace whatsit::bench

int main(int argc, char** argv) { return whatsit::bench::Main({argv + 1, argv + argc}); }
