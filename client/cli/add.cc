#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/connect.h"
#include "client/cli/inputs.h"
#include "client/cli/records.h"
#include "client/cli/requests.h"
#include "client/cli/sources/files.h"
#include "client/cli/sources/sequence.h"
#include "client/cli/uploader.h"
#include "client/cli/usage_error.h"
#include "client/cli/video/reader.h"
#include "core/base/status.h"
#include "core/dataset/folder.h"

namespace whatsit::cli {
namespace {

// All but the picture.
absl::StatusOr<v1::AddObjectsRequest> MakeView(const Input& input) {
  RETURN_IF_ERROR(CheckText({input.instance, input.category}));
  RETURN_IF_ERROR(input.problem);
  v1::AddObjectsRequest view;
  RETURN_IF_ERROR(FillFrame(input, *view.mutable_frame()));
  RETURN_IF_ERROR(FillRegion(input, *view.mutable_region()));
  view.set_instance(input.instance);
  view.set_category(input.category);
  const auto& [angle, elevation] = input.viewpoint;
  if (angle) view.set_angle_degrees(*angle);
  if (elevation) view.set_elevation_degrees(*elevation);
  return view;
}

absl::Status CheckIsNamed(const Input& input) {
  if (!input.instance.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "no instance is named; use --instance NAME, --pattern or a manifest's instance column");
}

absl::StatusOr<v1::AddObjectsRequest> ViewOfPicture(const Input& input) {
  ASSIGN_OR_RETURN(v1::AddObjectsRequest view, MakeView(input));
  ASSIGN_OR_RETURN(*view.mutable_frame()->mutable_image()->mutable_encoded(),
                   ReadFile(input.image));
  RETURN_IF_ERROR(CheckIsNamed(input));
  return view;
}

absl::StatusOr<std::vector<PickedFrame>> PickFrames(
    const Input& video, std::optional<Turn> turn, const std::function<void(double)>& on_progress) {
  RETURN_IF_ERROR(CheckIsNamed(video));
  if (video.viewpoint.angle_degrees) {
    return absl::InvalidArgumentError("a video has no one angle; leave it out, or use --turntable");
  }
  FramePicker picker(turn);
  RETURN_IF_ERROR(ReadVideo(video.image, FramePicker::kFramesWanted, [&](const VideoFrame& frame) {
    on_progress(frame.progress);
    return picker.Offer(frame);
  }));
  return std::move(picker).Finish();
}

absl::Status AddVideo(const Input& video, const absl::StatusOr<std::vector<PickedFrame>>& frames,
                      Uploader& uploader) {
  absl::StatusOr<v1::AddObjectsRequest> view = frames.ok() ? MakeView(video) : frames.status();
  if (!view.ok()) return uploader.Add({{&video}}, view);
  for (const PickedFrame& frame : *frames) {
    view->mutable_frame()->mutable_image()->set_encoded(frame.jpeg);
    if (frame.angle_degrees) view->set_angle_degrees(*frame.angle_degrees);
    RETURN_IF_ERROR(uploader.Add({{&video}, VideoFrame{.seconds = frame.seconds}}, view));
  }
  return absl::OkStatus();
}

absl::Status AddAll(const std::vector<Input>& inputs, std::optional<Turn> turn, Console& console,
                    Uploader& uploader) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = inputs[i];
    const auto show = [&](double done) { console.ShowCount("adding", i + done, inputs.size()); };
    if (input.problem.ok() && IsVideo(input.image)) {
      RETURN_IF_ERROR(AddVideo(input, PickFrames(input, turn, show), uploader));
    } else {
      RETURN_IF_ERROR(uploader.Add({{&input}}, ViewOfPicture(input)));
    }
    show(1);
  }
  return uploader.Flush();
}

}  // namespace

absl::Status RunAdd(const Context& context, const AddOptions& options) {
  ASSIGN_OR_RETURN(std::vector<Input> inputs, GatherInputs(options.inputs, context.console));
  std::optional<Turn> turn;
  if (!options.turntable.empty()) {
    turn = options.turntable == "cw" ? Turn::kClockwise : Turn::kAnticlockwise;
    const absl::Status spread = SpreadAngles(inputs, *turn);
    if (!spread.ok()) return UsageError(absl::StrCat("--turntable: ", spread.message()));
  }
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  Uploader uploader(context, client);
  RETURN_IF_ERROR(AddAll(inputs, turn, context.console, uploader));
  if (uploader.tally().passed_count() > 0) {
    if (!context.json) {
      context.console.Print(uploader.Summary() + (options.train ? "\n" : " Next: whatsit train\n"));
    }
    if (options.train) RETURN_IF_ERROR(RunTrain(context, {}));
  }
  return uploader.tally().Summary();
}

}  // namespace whatsit::cli
