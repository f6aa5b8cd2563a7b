#include "core/video/frame_picker.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>

#include "core/base/angles.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/image/crop.h"
#include "core/video/sharpness.h"

namespace whatsit {
namespace {

constexpr int kMaxViews = 36;
// A hand lingers and then hurries, so its video is cut finer, and thinned once repeats are gone.
constexpr int kHandHeldStretches = 120;
// What a frame at the end of its stretch loses. Equally sharp frames then come evenly spaced.
constexpr double kOffCentrePenalty = 0.4;
// A frame is blurred if it is under both: a share of the upper quartile, which spares a video that
// is soft throughout, and a sharpness, which spares an object's side that has only soft edges.
constexpr float kBlurredBelowShare = 0.7F;
constexpr float kBlurredBelow = 1.0F / 3;
constexpr int kThumbnailSide = 32;
// In grey levels; compression and grain stay under 1.
constexpr double kRepeatBelow = 2;
constexpr int kJpegQuality = 95;

// The root mean square, in grey levels.
double Difference(const cv::Mat3b& a, const cv::Mat3b& b) {
  return cv::norm(a, b) / std::sqrt(3.0 * a.total());
}

template <typename Number>
Number Quantile(std::vector<Number> values, double share) {
  const auto nth = values.begin() + static_cast<int>(share * values.size());
  std::ranges::nth_element(values, nth);
  return *nth;
}

}  // namespace

float TurntableAngleDegrees(Turn turn, double progress) {
  return WrapDegrees(static_cast<float>(progress * (turn == Turn::kClockwise ? 360 : -360)));
}

absl::Status FramePicker::Offer(const VideoFrame& frame) {
  const double place = frame.progress * (turn_ ? kMaxViews : kHandHeldStretches);
  const int stretch = cvRound(place);
  // Stretches are centred on their angles, so the last half of one belongs with the first.
  if (turn_ && stretch >= kMaxViews) return absl::OkStatus();
  if (leader_ && leader_->stretch != stretch) RETURN_IF_ERROR(CloseStretch());
  const float sharpness = Sharpness(frame.rgb);
  const double merit = sharpness * (1 - kOffCentrePenalty * 2 * std::abs(place - stretch));
  if (!leader_ || merit > leader_->merit) leader_ = Leader{frame, stretch, sharpness, merit};
  return absl::OkStatus();
}

absl::StatusOr<std::vector<PickedFrame>> FramePicker::Finish() && {
  std::vector<PickedFrame> picked;
  if (!leader_) return picked;
  RETURN_IF_ERROR(CloseStretch());
  DropBlurred();
  if (!turn_) DropRepeats();
  if (turn_ && !ComesFullCircle()) {
    return absl::InvalidArgumentError(
        "the object does not turn exactly once from the video's start to its end; trim it to one "
        "revolution, or leave out --turntable to teach without angles");
  }
  const size_t count = std::min<size_t>(finalists_.size(), kMaxViews);
  for (size_t i = 0; i < count; ++i) {
    picked.push_back(std::move(finalists_[i * finalists_.size() / count].picked));
  }
  return picked;
}

absl::Status FramePicker::CloseStretch() {
  const VideoFrame& frame = leader_->frame;
  PickedFrame picked{.seconds = frame.seconds};
  ASSIGN_OR_RETURN(picked.jpeg, EncodeJpeg(frame.rgb, kJpegQuality));
  if (turn_) picked.angle_degrees = TurntableAngleDegrees(*turn_, frame.progress);
  finalists_.push_back(
      {std::move(picked), leader_->sharpness, Resize(frame.rgb, {kThumbnailSide, kThumbnailSide})});
  leader_.reset();
  return absl::OkStatus();
}

// An object that looks the same from all sides gives no evidence, and passes.
bool FramePicker::ComesFullCircle() const {
  std::vector<double> steps;
  for (size_t i = 1; i < finalists_.size(); ++i) {
    steps.push_back(Difference(finalists_[i - 1].thumbnail, finalists_[i].thumbnail));
  }
  if (steps.empty() || Quantile(steps, 0.5) < kRepeatBelow) return true;
  const bool stands_still = std::min(steps.front(), steps.back()) < 0.1 * Quantile(steps, 0.5);
  const double closing_step = Difference(finalists_.back().thumbnail, finalists_.front().thumbnail);
  return !stands_still && closing_step < 1.5 * std::ranges::max(steps);
}

void FramePicker::DropBlurred() {
  std::vector<float> sharpness(finalists_.size());
  std::ranges::transform(finalists_, sharpness.begin(), &Finalist::sharpness);
  const float least =
      std::min(kBlurredBelow, kBlurredBelowShare * Quantile(std::move(sharpness), 0.75));
  std::erase_if(finalists_, [&](const Finalist& finalist) { return finalist.sharpness < least; });
}

void FramePicker::DropRepeats() {
  std::vector<Finalist> distinct;
  for (Finalist& finalist : finalists_) {
    const auto is_alike = [&](const Finalist& earlier) {
      return Difference(earlier.thumbnail, finalist.thumbnail) < kRepeatBelow;
    };
    if (std::ranges::none_of(distinct, is_alike)) distinct.push_back(std::move(finalist));
  }
  finalists_ = std::move(distinct);
}

}  // namespace whatsit
