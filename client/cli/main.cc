#include <cstdio>
#include <exception>

#include "absl/strings/str_cat.h"
#include "client/cli/grammar.h"
#include "client/cli/usage_error.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

absl::Status ParseAndAct(Parser& parser, int argc, char** argv, Console& console) {
  Context context{console};
  Action action = [](const Context&) { return UsageError("a command is missing"); };
  DefineCommands(parser.program(), context, action);
  ASSIGN_OR_RETURN(const bool has_work, parser.Parse(argc, argv));
  return has_work ? action(context) : absl::OkStatus();
}

int Run(int argc, char** argv) {
  Console console(stdout, stderr);
  Parser parser("whatsit", WHATSIT_VERSION,
                "Teach a whatsit server objects, and ask it what pictures show.",
                "Every command takes --server, --json, --ca, --cert, --key and --token-file.");
  const absl::Status status = ParseAndAct(parser, argc, argv, console);
  if (IsUsageError(status)) {
    console.Warn(absl::StrCat(status.message(), "; see `", parser.ChosenCommand(), " --help`"));
    return kWrongUsage;
  }
  if (!status.ok()) console.Warn(std::string(status.message()));
  if (console.failed()) console.Warn("cannot write to standard output");
  return status.ok() && !console.failed() ? 0 : kFailed;
}

}  // namespace
}  // namespace whatsit::cli

int main(int argc, char** argv) {
  try {
    return whatsit::cli::Run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "whatsit: %s\n", error.what());
    return whatsit::cli::kFailed;
  }
}
