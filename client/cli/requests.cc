#include "client/cli/requests.h"

#include "client/cli/sources/files.h"
#include "client/cpp/images.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

absl::StatusOr<v1::Image> ReadImage(const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  return client::EncodedImage(std::move(bytes));
}

absl::StatusOr<v1::Image> PictureOf(const Shot& shot) {
  return shot.frame ? client::ColorImage(shot.frame->rgb, client::ChannelOrder::kRgb)
                    : ReadImage(shot.input().image);
}

}  // namespace

absl::Status FillFrame(const Input& input, v1::Frame& frame) {
  if (!input.depth.empty()) {
    ASSIGN_OR_RETURN(*frame.mutable_depth(), ReadImage(input.depth));
    if (input.depth_metres_per_unit) frame.set_depth_scale(*input.depth_metres_per_unit);
  }
  if (input.camera) {
    v1::Camera& camera = *frame.mutable_camera();
    camera.set_fx(input.camera->fx);
    camera.set_fy(input.camera->fy);
    camera.set_cx(input.camera->cx);
    camera.set_cy(input.camera->cy);
  }
  if (input.up) {
    v1::Vector3& up = *frame.mutable_up();
    up.set_x((*input.up)[0]);
    up.set_y((*input.up)[1]);
    up.set_z((*input.up)[2]);
  }
  return absl::OkStatus();
}

absl::Status FillRegion(const Input& input, v1::Region& region) {
  if (!input.mask.empty()) {
    ASSIGN_OR_RETURN(*region.mutable_mask(), ReadImage(input.mask));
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

absl::StatusOr<v1::RecognizeRequest> MakeRequest(const Shot& shot, const Question& question) {
  RETURN_IF_ERROR(shot.problem);
  v1::RecognizeRequest request;
  ASSIGN_OR_RETURN(*request.mutable_frame()->mutable_image(), PictureOf(shot));
  RETURN_IF_ERROR(FillFrame(shot.input(), *request.mutable_frame()));
  request.set_scene(question.scene);
  if (!question.scene) {
    for (const Input* row : shot.rows) RETURN_IF_ERROR(FillRegion(*row, *request.add_regions()));
  }
  request.set_model(question.model);
  if (question.min_confidence) request.set_min_confidence(*question.min_confidence);
  if (question.max_candidates) request.set_max_candidates(*question.max_candidates);
  request.set_include_mask(question.for_drawing);
  request.set_include_best_view(question.for_drawing);
  return request;
}

bool IsTheInputsFault(const absl::Status& status, const Question& question) {
  // The last is a frame that cannot be searched.
  return absl::IsInvalidArgument(status) || absl::IsResourceExhausted(status) ||
         (question.scene && absl::IsFailedPrecondition(status));
}

}  // namespace whatsit::cli
