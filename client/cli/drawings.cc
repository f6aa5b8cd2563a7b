#include "client/cli/drawings.h"

#include <opencv2/core/quaternion.hpp>

#include "client/cli/answers.h"
#include "client/cli/sources/files.h"
#include "core/base/status.h"
#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "core/image/raw_image.h"
#include "core/image/region.h"
#include "core/report/draw.h"
#include "core/scene/locate.h"

namespace whatsit::cli {
namespace {

constexpr int kThumbnailSide = 192;
// About 100 MB of them.
constexpr size_t kMaxThumbnails = 1000;

RawImage ToRaw(const v1::RawImage& raw) {
  return {raw.encoding(), raw.width(), raw.height(), raw.step(), raw.is_bigendian(), raw.data()};
}

absl::StatusOr<Sighting> SightingOf(const v1::View& view) {
  const v1::Image& image = view.frame().image();
  ASSIGN_OR_RETURN(const Picture picture, image.has_raw() ? PictureFromRaw(ToRaw(image.raw()))
                                                          : DecodePicture(image.encoded()));
  Sighting sighting{.frame = {.rgb = picture.rgb}, .region = {.mask = picture.mask}};
  if (view.region().has_box()) sighting.region.box = ToRect(view.region().box());
  if (view.region().has_mask()) {
    const v1::Image& mask = view.region().mask();
    ASSIGN_OR_RETURN(sighting.region.mask,
                     mask.has_raw() ? MaskFromRaw(ToRaw(mask.raw())) : DecodeMask(mask.encoded()));
  }
  return sighting;
}

absl::StatusOr<cv::Mat3b> FetchThumbnail(const client::Client& client, const std::string& view_id) {
  ASSIGN_OR_RETURN(const v1::View view, client.GetView(view_id));
  ASSIGN_OR_RETURN(const Sighting sighting, SightingOf(view));
  ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
  const Cutout object = LocateObject(sighting, bounds);
  return cv::Mat3b(Reduce(object.rgb(object.box), kThumbnailSide).clone());
}

std::optional<cv::Point2f> FacingOf(const v1::RecognizedObject& object) {
  if (object.has_orientation() && object.position().z() > 0) {
    const v1::Quaternion& q = object.orientation();
    const v1::Vector3& p = object.position();
    const cv::Vec3d front =
        cv::Quatd(q.w(), q.x(), q.y(), q.z()).toRotMat3x3() * cv::Vec3d(1, 0, 0);
    return FacingInPicture(front, cv::Vec3d(p.x(), p.y(), p.z()));
  }
  if (object.has_angle_degrees()) return FacingAtAngle(object.angle_degrees());
  return std::nullopt;
}

absl::StatusOr<cv::Mat3b> PixelsOf(const Shot& shot) {
  if (shot.frame) return shot.frame->rgb;
  ASSIGN_OR_RETURN(const Sighting sighting, LoadSighting({.image = shot.input().image}));
  return sighting.frame.rgb;
}

}  // namespace

absl::Status Drawings::Write(const std::string& stem, const Shot& shot,
                             const v1::RecognizeResponse& response) {
  ASSIGN_OR_RETURN(const cv::Mat3b rgb, PixelsOf(shot));
  std::vector<Mark> marks;
  for (const v1::RecognizedObject& object : response.objects()) {
    marks.push_back({.answer = ToAnswer(object),
                     .mask = MaskFromRaw(ToRaw(object.mask())).value_or(cv::Mat1b()),
                     .best_view = BestView(object),
                     .facing = FacingOf(object)});
  }
  ASSIGN_OR_RETURN(const std::string png, EncodePng(DrawMarks(rgb, marks)));
  return WriteFile(folder_ / (stem + ".png"), png);
}

cv::Mat3b Drawings::BestView(const v1::RecognizedObject& object) {
  if (!object.has_instance() || object.candidates().empty()) return {};
  const std::string& id = object.candidates(0).best_view_id();
  if (id.empty()) return {};
  if (thumbnail_of_view_.size() >= kMaxThumbnails) thumbnail_of_view_.clear();
  const auto [thumbnail, is_new] = thumbnail_of_view_.try_emplace(id);
  if (is_new) thumbnail->second = FetchThumbnail(client_, id).value_or(cv::Mat3b());
  return thumbnail->second;
}

}  // namespace whatsit::cli
