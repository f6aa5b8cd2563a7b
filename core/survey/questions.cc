#include "core/survey/questions.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/angles.h"
#include "core/base/status.h"
#include "core/image/region.h"
#include "core/scene/gaze.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// The cosine of 30 degrees.
constexpr float kMinSteepness = 0.866F;
// Recognition itself copes with less roll than this.
constexpr float kMinRollDegrees = 12;
constexpr int kMaxCropArea = 256 * 256;
// Of a picture that is turned for a search, which needs no more.
constexpr int kMaxTurnedSide = 1280;

// By how much the picture must turn anticlockwise to be upright, as far as a gaze can tell.
float RollDegrees(const Gaze& gaze) { return Degrees(std::atan2(gaze.right.y, gaze.right.x)); }

// Seen from nearly straight above, an object that was taught at one turn only is straightened into
// turns that were not taught. And a wall that is faced squarely looks just like such a table.
bool MayBeWronglyStraightened(const Frame& frame, const cv::Rect& box) {
  return frame.up && -(*frame.up)[2] > kMinSteepness &&
         std::abs(RollDegrees(Gaze::At(box, CameraOrUsual(frame), *frame.up))) > kMinRollDegrees;
}

Outline HullOf(const Outline& outline) {
  std::vector<std::vector<cv::Point>> rims;
  cv::findContours(outline.mask, rims, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Point> pixels;
  for (const std::vector<cv::Point>& rim : rims)
    pixels.insert(pixels.end(), rim.begin(), rim.end());
  std::vector<cv::Point> corners;
  cv::convexHull(pixels, corners);
  Outline hull{outline.box, outline.mask.clone()};
  cv::fillConvexPoly(hull.mask, corners, 255);
  return hull;
}

Outline OutlineOf(const Recognition& found) {
  return {found.box, found.mask.empty() ? cv::Mat1b() : cv::Mat1b(found.mask(found.box) != 0)};
}

// Without a mask, the oval in the box stands for the object.
Outline TurnBack(const Recognition& found, const cv::Size& turned, const cv::Matx23d& turn,
                 const cv::Size& picture) {
  cv::Mat1b shape = found.mask;
  if (found.mask.empty()) {
    shape = cv::Mat1b::zeros(turned);
    cv::ellipse(shape, {CentreOf(found.box), found.box.size(), 0}, 255, cv::FILLED);
  }
  cv::Mat1b mask;
  cv::warpAffine(shape, mask, turn, picture, cv::INTER_NEAREST | cv::WARP_INVERSE_MAP);
  Outline outline = Outline::Of(mask, {0, 0});
  if (found.mask.empty()) outline.mask.release();
  return outline;
}

// `turn` is set to what takes the picture's pixels to those of the result.
cv::Mat3b Unroll(const cv::Mat3b& rgb, float roll_degrees, cv::Matx23d& turn) {
  const cv::Mat3b reduced = Reduce(rgb, kMaxTurnedSide);
  const cv::Point2f centre = CentreOf({{0, 0}, reduced.size()});
  const cv::Rect canvas = cv::RotatedRect(centre, reduced.size(), roll_degrees).boundingRect();
  turn = cv::Matx23d(cv::getRotationMatrix2D(centre, roll_degrees, 1)) -
         cv::Matx23d(0, 0, canvas.x, 0, 0, canvas.y);
  cv::Mat3b upright;
  cv::warpAffine(reduced, upright, turn, canvas.size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                 cv::mean(reduced));
  turn =
      turn * cv::Matx33d::diag({1.0 * reduced.cols / rgb.cols, 1.0 * reduced.rows / rgb.rows, 1});
  return upright;
}

// A search goes by colour alone, and so names a photograph of an object or a copy of another size.
absl::StatusOr<bool> DepthRefutes(const Model& model, const Frame& frame, const Outline& outline,
                                  const SurveyOptions& options) {
  if (frame.depth_metres.empty() || LongerSide(outline.box.size()) < kMinRegionSide) return false;
  ASSIGN_OR_RETURN(const Find with_depth, RecogniseOutline(model, frame, outline, options));
  if (with_depth.recognition.instance_known) return false;
  // It may be the outline that is too rough.
  Frame flat = frame;
  flat.depth_metres.release();
  ASSIGN_OR_RETURN(const Find without, RecogniseOutline(model, flat, outline, options));
  return without.recognition.candidates.front().confidence >
         2 * with_depth.recognition.candidates.front().confidence;
}

}  // namespace

absl::StatusOr<Find> RecogniseOutline(const Model& model, const Frame& frame, Outline outline,
                                      const SurveyOptions& options) {
  RETURN_IF_ERROR(options.CheckCancelled());
  Sighting sighting{frame, outline.ToRegion(frame.rgb.size())};
  // An `up` that turns nothing keeps the model from looking all over the frame for one, in vain.
  if (!frame.up && !frame.depth_metres.empty() && frame.rgb.size().area() > kMaxCropArea) {
    sighting.frame.up = UpFromElevation(outline.box, CameraOrUsual(frame), 0);
  }
  ASSIGN_OR_RETURN(Recognition recognition, model.Recognize(sighting, options.recognize));
  if (!recognition.instance_known && MayBeWronglyStraightened(frame, outline.box)) {
    sighting.frame.up = UpFromElevation(outline.box, CameraOrUsual(frame), 0);
    ASSIGN_OR_RETURN(Recognition unturned, model.Recognize(sighting, options.recognize));
    if (unturned.instance_known) return Find{std::move(outline), std::move(unturned), false};
  }
  return Find{std::move(outline), std::move(recognition)};
}

absl::StatusOr<Find> RecogniseBlob(const Model& model, const Frame& frame, Outline outline,
                                   const SurveyOptions& options) {
  ASSIGN_OR_RETURN(Find find, RecogniseOutline(model, frame, std::move(outline), options));
  // Below this, the object is no near miss, and a better outline would not make it a hit.
  constexpr float kMinConfidence = 0.02F;
  if (find.recognition.instance_known ||
      find.recognition.candidates.front().confidence < kMinConfidence)
    return find;
  ASSIGN_OR_RETURN(Find hull, RecogniseOutline(model, frame, HullOf(find.outline), options));
  return hull.recognition.instance_known ? hull : find;
}

absl::StatusOr<std::vector<Find>> SearchUpright(const Model& model, const Frame& frame,
                                                const SurveyOptions& options) {
  RETURN_IF_ERROR(options.CheckCancelled());
  const cv::Rect whole({0, 0}, frame.rgb.size());
  const float roll = frame.up ? RollDegrees(Gaze::At(whole, CameraOrUsual(frame), *frame.up)) : 0;
  const bool rolled = std::abs(roll) > kMinRollDegrees;
  cv::Matx23d turn;
  const Frame upright{rolled ? Unroll(frame.rgb, roll, turn) : frame.rgb};
  ASSIGN_OR_RETURN(std::vector<Recognition> found, model.Search(upright, options.recognize));
  std::vector<Find> finds;
  for (Recognition& recognition : found) {
    Outline outline = rolled ? TurnBack(recognition, upright.rgb.size(), turn, whole.size())
                             : OutlineOf(recognition);
    if (outline.box.empty()) continue;
    ASSIGN_OR_RETURN(const bool refuted, DepthRefutes(model, frame, outline, options));
    if (refuted) continue;
    recognition.box = outline.box;
    recognition.mask.release();
    finds.push_back({std::move(outline), std::move(recognition)});
  }
  return finds;
}

}  // namespace whatsit
