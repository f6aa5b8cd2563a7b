#include "client/cli/inputs.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "client/cli/usage_error.h"
#include "core/base/status.h"
#include "core/dataset/folder.h"
#include "core/dataset/name_pattern.h"
#include "core/dataset/text.h"

namespace whatsit::cli {
namespace {

// None, unless all that stands between the commas is numbers.
std::vector<double> ParseNumbers(const std::string& text) {
  std::vector<double> numbers;
  for (const absl::string_view part : absl::StrSplit(text, ',')) {
    const absl::StatusOr<double> number = ParseNumber(std::string(part));
    if (!number.ok()) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

absl::StatusOr<std::optional<Camera>> ParseCamera(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const std::vector<double> n = ParseNumbers(text);
  if (n.size() == 4 && n[0] > 0 && n[1] > 0) return Camera{n[0], n[1], n[2], n[3]};
  return UsageError(absl::StrFormat(
      "--camera: \"%s\" is not four numbers such as 525,525,319.5,239.5, the first two above zero",
      text));
}

// Of any length, so that an accelerometer's reading will do.
absl::StatusOr<std::optional<cv::Vec3d>> ParseUp(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const std::vector<double> n = ParseNumbers(text);
  const double length = n.size() == 3 ? std::hypot(n[0], n[1], n[2]) : 0;
  if (std::isnormal(length)) return cv::Vec3d(n[0], n[1], n[2]) / length;
  return UsageError(
      absl::StrFormat(R"(--up: "%s" is not a direction of three numbers, such as 0,-1,0)", text));
}

absl::StatusOr<std::optional<NamePattern>> ParsePattern(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const absl::StatusOr<NamePattern> pattern = NamePattern::Parse(text);
  if (!pattern.ok()) return UsageError(absl::StrCat("--pattern: ", pattern.status().message()));
  return *pattern;
}

std::vector<Input> ReadSources(const std::vector<std::string>& paths, Console& console) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    absl::StatusOr<Source> source = ReadSource(path);
    if (!source.ok()) {
      inputs.push_back({{.problem = source.status()}, path});
      continue;
    }
    for (const std::string& note : source->notes) console.Warn(note);
    for (Input& input : source->inputs) inputs.push_back(std::move(input));
  }
  return inputs;
}

void Override(std::string& value, const std::string& flag) {
  if (!flag.empty()) value = flag;
}

absl::Status CheckDepthFlag(const std::vector<Input>& inputs) {
  const auto needs_another = [&](const Input& input) {
    return input.image != inputs.front().image || IsVideo(input.image);
  };
  if (std::ranges::none_of(inputs, needs_another)) return absl::OkStatus();
  return UsageError("--depth belongs to one picture; for several, use a manifest's depth column");
}

}  // namespace

absl::StatusOr<std::vector<Input>> GatherInputs(const InputOptions& options, Console& console) {
  ASSIGN_OR_RETURN(const std::optional<Camera> camera, ParseCamera(options.camera));
  ASSIGN_OR_RETURN(const std::optional<cv::Vec3d> up, ParseUp(options.up));
  ASSIGN_OR_RETURN(const std::optional<NamePattern> pattern, ParsePattern(options.pattern));
  std::vector<Input> inputs = ReadSources(options.sources, console);
  if (!options.depth.empty()) RETURN_IF_ERROR(CheckDepthFlag(inputs));
  for (Input& input : inputs) {
    if (pattern) input.problem.Update(pattern->Label(input));
    Override(input.instance, options.instance);
    Override(input.category, options.category);
    Override(input.depth, options.depth);
    Override(input.mask, options.mask);
    if (camera) input.camera = camera;
    input.up = up;
    if (options.depth_metres_per_unit) input.depth_metres_per_unit = options.depth_metres_per_unit;
  }
  return inputs;
}

}  // namespace whatsit::cli
