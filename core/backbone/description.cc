#include "core/backbone/description.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/status.h"

namespace whatsit::backbone {
namespace {

constexpr int kVersion = 1;
constexpr int kMinSide = 8;
constexpr int kMaxSide = 2048;

absl::Status Check(const Description& description) {
  if (description.version() != kVersion) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"version\" must be ", kVersion, ", the only one that this program reads"));
  }
  if (description.side() < kMinSide || description.side() > kMaxSide) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"side\" must be from ", kMinSide, " to ", kMaxSide, " pixels"));
  }
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (description.mean_size() != 3 || !std::ranges::all_of(description.mean(), is_finite)) {
    return absl::InvalidArgumentError("\"mean\" must be three numbers");
  }
  const auto is_positive = [](float value) { return std::isnormal(value) && value > 0; };
  if (description.stddev_size() != 3 || !std::ranges::all_of(description.stddev(), is_positive)) {
    return absl::InvalidArgumentError("\"stddev\" must be three numbers above zero");
  }
  // The JSON mapping also takes any number for an enum.
  if (!Description::Fit_IsValid(description.fit()) ||
      !Description::Channels_IsValid(description.channels()) ||
      !Description::Layout_IsValid(description.layout()) ||
      !Description::Pooling_IsValid(description.pooling())) {
    return absl::InvalidArgumentError(R"("fit", "channels", "layout" and "pooling" take names)");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Description> ParseDescription(const std::string& json) {
  constexpr char kByteOrderMark[] = "\xEF\xBB\xBF";
  google::protobuf::util::JsonParseOptions options;
  options.case_insensitive_enum_parsing = true;
  Description description;
  const auto parsed = google::protobuf::util::JsonStringToMessage(
      std::string(absl::StripPrefix(json, kByteOrderMark)), &description, options);
  if (!parsed.ok()) return absl::InvalidArgumentError(std::string(parsed.message()));
  RETURN_IF_ERROR(Check(description));
  return description;
}

}  // namespace whatsit::backbone
