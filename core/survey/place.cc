#include "core/survey/place.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "core/scene/pinhole.h"
#include "core/scene/upright_box.h"

namespace whatsit {
namespace {

// An object that looks as it was taught from an elevation this far from the camera's is not
// upright.
constexpr float kMaxElevationGapDegrees = 50;
// With nothing to tell which way is up, cameras look down by about this much.
constexpr float kUsualElevationDegrees = 30;

UnitQuaternion ToQuaternion(const cv::Matx33f& rotation) {
  Eigen::Quaternionf q(Eigen::Matrix<float, 3, 3, Eigen::RowMajor>(rotation.val));
  q.coeffs() *= std::copysign(1.F, q.w()) / q.norm();
  return {q.x(), q.y(), q.z(), q.w()};
}

cv::Point3f CutOff(const cv::Rect& box, const cv::Size& picture) {
  // A segmentation leaves out the pixels that do not fill a cell.
  const int margin = LongerSide(picture) / 160;
  const auto across = [&](int first, int end, int limit) {
    return (end >= limit - margin ? 1.F : 0.F) - (first <= 0 ? 1.F : 0.F);
  };
  return {across(box.x, box.br().x, picture.width), across(box.y, box.br().y, picture.height), 0};
}

// Without an outline, the middle of the box is the object more surely than the rest.
Outline MeasuredPart(const Outline& outline) {
  if (!outline.mask.empty()) return outline;
  const cv::Point inset(outline.box.size() / 8);
  return {cv::Rect(outline.box.tl() + inset, outline.box.br() - inset)};
}

// Of a black or shiny object, the few pixels with depth are those of what lies behind it.
bool HasDepth(const Outline& outline, const cv::Mat1f& depth_metres) {
  if (outline.mask.empty()) {
    const cv::Point inset(outline.box.size() / 4);
    const cv::Mat1f middle = depth_metres({outline.box.tl() + inset, outline.box.br() - inset});
    return 2 * cv::countNonZero(middle) > middle.size().area();
  }
  return 4 * cv::countNonZero((depth_metres(outline.box) > 0) & outline.mask) >
         cv::countNonZero(outline.mask);
}

// A box may hold something clear, and a picture that is said to show one object may show none.
bool ShowsOnlyRoom(const Find& find, std::span<const cv::Point3f> points, const Frame& frame,
                   const Room& room) {
  const bool may_be_empty =
      !find.recognition.instance_known && find.recognition.box.size() == frame.rgb.size();
  if (!find.outline.mask.empty() && !may_be_empty) return false;
  const auto on_panel = [&](const cv::Point3f& point) { return room.Clearance(point) < 1; };
  return 2 * std::ranges::count_if(points, on_panel) > std::ssize(points);
}

std::optional<UprightBox> Measure(const Find& find, const Frame& frame, const Room* room,
                                  const Gaze& gaze) {
  if (!room || !HasDepth(find.outline, frame.depth_metres)) return std::nullopt;
  const std::vector<cv::Point3f> points =
      SurfacePoints(MeasuredPart(find.outline), frame.depth_metres, *frame.camera);
  if (points.empty() || ShowsOnlyRoom(find, points, frame, *room)) return std::nullopt;
  const Candidate& best = find.recognition.candidates.front();
  BoxHints hints{.up_known = frame.up.has_value(),
                 .cut_off = CutOff(find.outline.box, frame.rgb.size())};
  if (find.recognition.angle_known && find.upright) hints.angle_degrees = best.pose->angle_degrees;
  if (find.recognition.instance_known) hints.taught_extent_metres = best.extent_metres;
  const cv::Point3f& middle = points[points.size() / 2];
  if (const Panel* support = frame.up ? room->SupportOf(middle, gaze.up) : nullptr) {
    hints.support_height_metres = middle.dot(gaze.up) - support->HeightOf(middle);
  }
  return FitUprightBox(points, gaze, *frame.camera, hints);
}

void Place(Find& find, const Frame& frame, const Room* room, SurveyedObject& object) {
  const cv::Rect& box = find.outline.box;
  Candidate& best = find.recognition.candidates.front();
  const bool has_elevation = find.recognition.instance_known && best.elevation_degrees;
  const float elevation = has_elevation ? *best.elevation_degrees : kUsualElevationDegrees;
  const cv::Point3f up =
      frame.up ? cv::Point3f(*frame.up) : UpFromElevation(box, *frame.camera, elevation);
  const Gaze gaze = Gaze::At(box, *frame.camera, up);
  bool toppled =
      has_elevation && std::abs(elevation - gaze.ElevationDegrees()) > kMaxElevationGapDegrees;
  if (const std::optional<UprightBox> upright = Measure(find, frame, room, gaze)) {
    object.position_metres = upright->centre_metres;
    object.extent_metres = upright->extent_metres;
    toppled |= upright->toppled;
    if (upright->angle_degrees) best.pose->angle_degrees = *upright->angle_degrees;
  }
  if (frame.up && find.recognition.angle_known && find.upright && !toppled) {
    object.orientation = ToQuaternion(gaze.CameraFromObject(best.pose->angle_degrees));
  }
}

}  // namespace

SurveyedObject PlaceObject(Find find, const Frame& frame, const Room* room, bool with_mask) {
  SurveyedObject object;
  if (frame.camera) Place(find, frame, room, object);
  const cv::Rect& box = find.recognition.box;
  if (with_mask && !find.outline.mask.empty()) {
    object.mask = cv::Mat1b::zeros(box.size());
    find.outline.mask.copyTo(object.mask(find.outline.box - box.tl()));
  }
  object.recognition = std::move(find.recognition);
  return object;
}

}  // namespace whatsit
