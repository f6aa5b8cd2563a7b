#include "client/cli/inputs.h"

#include <array>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "client/cli/json_line.h"
#include "client/cli/sources/files.h"
#include "client/cli/usage_error.h"
#include "core/base/status.h"
#include "core/dataset/name_pattern.h"
#include "core/dataset/text.h"

namespace whatsit::cli {
namespace {

absl::StatusOr<std::optional<Camera>> ParseCamera(const std::string& text) {
  if (text.empty()) return std::nullopt;
  absl::Status wrong = UsageError(absl::StrFormat(
      "--camera: \"%s\" is not four numbers such as 525,525,319.5,239.5, the first two above zero",
      text));
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  std::array<double, 4> values{};
  if (parts.size() != values.size()) return wrong;
  for (size_t i = 0; i < values.size(); ++i) {
    const absl::StatusOr<double> value = ParseNumber(parts[i]);
    if (!value.ok() || (i < 2 && *value <= 0)) return wrong;
    values[i] = *value;
  }
  return Camera{values[0], values[1], values[2], values[3]};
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

absl::Status ReadImage(const std::string& path, v1::Image& image) {
  ASSIGN_OR_RETURN(*image.mutable_encoded(), ReadFile(path));
  return absl::OkStatus();
}

// Where the user must look, unless the cause already says so.
std::string Explain(const Input& input, absl::string_view cause) {
  const std::string line =
      input.manifest.empty() ? "" : absl::StrCat(input.manifest, ": line ", input.line, ": ");
  const bool names_it = absl::StrContains(cause, input.name);
  return absl::StrCat(line, names_it ? "" : input.name + ": ", cause);
}

}  // namespace

absl::StatusOr<std::vector<Input>> GatherInputs(const InputOptions& options, Console& console) {
  ASSIGN_OR_RETURN(const std::optional<Camera> camera, ParseCamera(options.camera));
  ASSIGN_OR_RETURN(const std::optional<NamePattern> pattern, ParsePattern(options.pattern));
  std::vector<Input> inputs = ReadSources(options.sources, console);
  if (!options.depth.empty() && inputs.size() > 1) {
    return UsageError("--depth belongs to one picture; for several, use a manifest's depth column");
  }
  for (Input& input : inputs) {
    if (pattern) input.problem.Update(pattern->Label(input));
    Override(input.instance, options.instance);
    Override(input.category, options.category);
    Override(input.depth, options.depth);
    Override(input.mask, options.mask);
    if (camera) input.camera = camera;
    if (options.depth_metres_per_unit) input.depth_metres_per_unit = options.depth_metres_per_unit;
  }
  return inputs;
}

absl::Status FillRequest(const Input& input, v1::Frame& frame, v1::Region& region) {
  RETURN_IF_ERROR(input.problem);
  RETURN_IF_ERROR(ReadImage(input.image, *frame.mutable_image()));
  if (!input.depth.empty()) {
    RETURN_IF_ERROR(ReadImage(input.depth, *frame.mutable_depth()));
    if (input.depth_metres_per_unit) frame.set_depth_scale(*input.depth_metres_per_unit);
  }
  if (!input.mask.empty()) RETURN_IF_ERROR(ReadImage(input.mask, *region.mutable_mask()));
  if (input.camera) {
    v1::Camera& camera = *frame.mutable_camera();
    camera.set_fx(input.camera->fx);
    camera.set_fy(input.camera->fy);
    camera.set_cx(input.camera->cx);
    camera.set_cy(input.camera->cy);
  }
  if (input.box) {
    v1::Box& box = *region.mutable_box();
    box.set_x(input.box->x);
    box.set_y(input.box->y);
    box.set_width(input.box->width);
    box.set_height(input.box->height);
  }
  return absl::OkStatus();
}

void FailedInputs::Report(const Input& input, const absl::Status& failure) {
  ++count_;
  const std::string message = Explain(input, failure.message());
  if (json_) console_.Print(JsonLine().Add("image", input.name).Add("error", message).Text());
  console_.Warn(message);
}

absl::Status FailedInputs::Summary(size_t input_count) const {
  if (count_ == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat("%d of %d inputs failed", count_, input_count));
}

}  // namespace whatsit::cli
