#include "client/cli/tally.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace whatsit::cli {
namespace {

// Where the user must look, unless the cause already says so.
std::string Explain(const Shot& shot, absl::string_view cause) {
  const Input& input = shot.input();
  const std::string line =
      input.manifest.empty() ? "" : absl::StrCat(input.manifest, ": line ", input.line, ": ");
  const bool names_it = absl::StrContains(cause, shot.Name());
  return absl::StrCat(line, names_it ? "" : shot.Name() + ": ", cause);
}

}  // namespace

void Tally::Fail(const Shot& shot, const absl::Status& failure) {
  ++failed_count_;
  const std::string message = Explain(shot, failure.message());
  if (json_) console_.Print(shot.Json().Add("error", message).Text());
  // The frames of a video tend to fail alike.
  const auto cause = std::pair(&shot.input(), failure);
  if (std::exchange(last_cause_, cause) != cause) console_.Warn(message);
}

absl::Status Tally::Summary() const {
  if (failed_count_ == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("%d of %d inputs failed", failed_count_, failed_count_ + passed_count_));
}

}  // namespace whatsit::cli
