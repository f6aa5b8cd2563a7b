#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "tests/bench/benchmark.h"

namespace whatsit::bench {
namespace {

namespace fs = std::filesystem;

constexpr char kUsage[] = R"(Usage: ./run bench [--quick] [--every=N] [NAME[/PART]...]

Runs the named benchmarks, or all but the slow ones, and keeps their tables and figures in
build/bench/. Pictures come from $WHATSIT_DATA or ../shared/data; without either, objects are
rendered. --quick uses only a few objects, to show that a benchmark works. With --every=N,
`backbone` asks about one picture in N of a large split; the default is 8.

)";

std::string Help() {
  cli::Table table({{}, {}});
  for (const Benchmark& benchmark : Benchmarks()) {
    table.AddRow({benchmark.name, benchmark.summary + (benchmark.slow ? " (slow)" : "")});
    for (const std::string& part : benchmark.parts) table.AddRow({"", benchmark.name + "/" + part});
  }
  return kUsage + table.Text();
}

// Whether `word` names the benchmark, or some of its parts.
bool Selects(const std::string& word, const Benchmark& benchmark) {
  return word == benchmark.name ||
         std::ranges::any_of(benchmark.parts, [&](const std::string& part) {
           return IsWithin(benchmark.name + "/" + part, word);
         });
}

bool IsKnown(const std::string& word) {
  return std::ranges::any_of(Benchmarks(),
                             [&](const Benchmark& one) { return Selects(word, one); });
}

absl::StatusOr<fs::path> DataFolder() {
  const char* const chosen = std::getenv("WHATSIT_DATA");
  if (chosen == nullptr || *chosen == '\0') {
    return fs::is_directory(WHATSIT_DATA_FOLDER) ? fs::path(WHATSIT_DATA_FOLDER) : fs::path();
  }
  if (fs::is_directory(chosen)) return fs::absolute(chosen);
  return absl::NotFoundError(absl::StrCat("WHATSIT_DATA is ", chosen, ", which is not a folder"));
}

absl::Status RunSelected(const std::vector<std::string>& selection, Settings settings) {
  ASSIGN_OR_RETURN(settings.data_folder, DataFolder());
  for (const Benchmark& benchmark : Benchmarks()) {
    const auto selects = [&](const std::string& word) { return Selects(word, benchmark); };
    if (selection.empty() ? benchmark.slow : std::ranges::none_of(selection, selects)) continue;
    Context context(benchmark.name, settings, selection);
    RETURN_IF_ERROR(
        context.Publish(absl::StrCat("== ", benchmark.name, ": ", benchmark.summary,
                                     settings.quick ? " (--quick: a few objects only)\n" : "\n")));
    RETURN_IF_ERROR(WithContext(benchmark.run(context), benchmark.name));
  }
  std::cout << "Tables and figures are in " WHATSIT_OUTPUT_FOLDER "\n";
  return absl::OkStatus();
}

int Main(const std::vector<std::string>& words) {
  std::vector<std::string> selection;
  Settings settings{.output_folder = WHATSIT_OUTPUT_FOLDER};
  for (const std::string& word : words) {
    if (word == "--help" || word == "-h") {
      std::cout << Help();
      return 0;
    }
    if (word == "--quick") {
      settings.quick = true;
    } else if (absl::string_view number = word; absl::ConsumePrefix(&number, "--every=")) {
      if (!absl::SimpleAtoi(number, &settings.every) || settings.every < 1) {
        std::cerr << "bench: --every takes a whole number from 1\n";
        return 2;
      }
    } else if (IsKnown(word)) {
      selection.push_back(word);
    } else {
      std::cerr << "bench: there is no benchmark '" << word << "'\n\n" << Help();
      return 2;
    }
  }
  const absl::Status status = RunSelected(selection, settings);
  if (!status.ok()) std::cerr << "bench: " << status.message() << "\n";
  return status.ok() ? 0 : 1;
}

}  // namespace
}  // namespace whatsit::bench

int main(int argc, char** argv) { return whatsit::bench::Main({argv + 1, argv + argc}); }
