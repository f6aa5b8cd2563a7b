// What the Python client adds to a Recognize, over the C++ client.

#include <map>
#include <opencv2/imgproc.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/sources/files.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "core/codec/decode.h"
#include "tests/bench/benchmark.h"
#include "tests/bench/fleet.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

constexpr int kSide = 128;
constexpr int kCallsPerTurn = 500;
constexpr int kWarmUpCalls = 50;
constexpr char kTimer[] = WHATSIT_TESTS_FOLDER "/bench/time_python_client.py";
constexpr char kPython[] = WHATSIT_TESTS_FOLDER "/python/run";
constexpr int kNoPythonStatus = 77;

using Seconds = std::vector<double>;

absl::StatusOr<Seconds> TimeCpp(const Fleet& fleet, const cv::Mat3b& rgb) {
  Seconds seconds;
  for (int call = 0; call < kCallsPerTurn; ++call) {
    const Stopwatch stopwatch;
    RETURN_IF_ERROR(fleet.client().Recognize(rgb, client::ChannelOrder::kRgb).status());
    seconds.push_back(stopwatch.Seconds());
  }
  return seconds;
}

ProgramResult RunPython(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {kPython, "run"});
  return RunProgram(arguments);
}

absl::StatusOr<Seconds> TimePython(const Fleet& fleet, const std::string& kind,
                                   const std::string& pixel_file) {
  const ProgramResult result = RunPython({kTimer, kind, fleet.address(), pixel_file,
                                          absl::StrCat(kSide), absl::StrCat(kCallsPerTurn)});
  Seconds seconds;
  std::istringstream numbers(result.out);
  for (double number = 0; numbers >> number;) seconds.push_back(number);
  if (seconds.size() != kCallsPerTurn) return absl::InternalError(result.err);
  return seconds;
}

// The clients take turns, so that a busy spell slows all alike.
absl::StatusOr<std::map<std::string, Seconds>> Race(const Fleet& fleet, const cv::Mat3b& rgb,
                                                    int turns) {
  const TemporaryFolder folder;
  RETURN_IF_ERROR(cli::WriteFile(folder / "pixels", {rgb.ptr<char>(), rgb.total() * 3}));
  std::map<std::string, Seconds> times;
  const auto keep = [&](const std::string& name, const Seconds& turn) {
    times[name].insert(times[name].end(), turn.begin() + kWarmUpCalls, turn.end());
  };
  for (int turn = 0; turn < turns; ++turn) {
    ASSIGN_OR_RETURN(const Seconds cpp, TimeCpp(fleet, rgb));
    keep("C++", cpp);
    for (const std::string kind : {"blocking", "asyncio"}) {
      ASSIGN_OR_RETURN(const Seconds python, TimePython(fleet, kind, folder / "pixels"));
      keep("Python, " + kind, python);
    }
  }
  return times;
}

std::string TimeTable(const std::map<std::string, Seconds>& times) {
  constexpr auto kRight = cli::Table::Align::kRight;
  cli::Table table({{"CLIENT"},
                    {"p50 ms", kRight},
                    {"p99 ms", kRight},
                    {"p50 - C++ ms", kRight},
                    {"p50 / C++", kRight}});
  const auto number = [](double value) { return absl::StrFormat("%.2f", value); };
  const double cpp = Percentile(times.at("C++"), 50);
  for (const auto& [name, seconds] : times) {
    const double median = Percentile(seconds, 50);
    table.AddRow({name, number(1000 * median), number(1000 * Percentile(seconds, 99)),
                  number(1000 * (median - cpp)), number(median / cpp)});
  }
  return table.Text();
}

absl::Status Run(Context& context) {
  if (const ProgramResult probe = RunPython({"--version"}); probe.exit_status == kNoPythonStatus) {
    return context.Publish(probe.out);
  }
  const bool quick = context.settings().quick;
  Announce("teaching");
  ASSIGN_OR_RETURN(const std::unique_ptr<Fleet> fleet, Fleet::Start());
  RETURN_IF_ERROR(fleet->UploadObjects(quick ? 3 : 12, 12).status());
  RETURN_IF_ERROR(fleet->client().Train().status());
  ASSIGN_OR_RETURN(const Picture picture,
                   DecodePicture(FleetObject(0).Question().frame().image().encoded()));
  cv::Mat3b rgb;
  cv::resize(picture.rgb, rgb, {kSide, kSide});

  Announce("timing");
  ASSIGN_OR_RETURN(const auto times, Race(*fleet, rgb, quick ? 1 : 6));
  return context.Publish(absl::StrFormat(
      "From a raw %dx%d array to its answer over loopback, %d times, one at a time.\n\n%s", kSide,
      kSide, times.at("C++").size(), TimeTable(times)));
}

const bool kRegistered =
    Register({"python", "what the Python client adds to a Recognize, over the C++ client", Run});

}  // namespace
}  // namespace whatsit::bench
