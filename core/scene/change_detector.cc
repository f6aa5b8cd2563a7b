#include "core/scene/change_detector.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <vector>

#include "core/image/crop.h"

namespace whatsit {
namespace {

// Averaging down to this size removes the noise, and leaves the least object a few pixels.
constexpr int kThumbnailSide = 80;
// Of the Euclidean distance between two 8-bit colours.
constexpr float kMinChange = 20;
constexpr int kMinChangedPixels = 3;
// More than this is no drift of the exposure: the light was switched, or the lens covered.
constexpr float kMaxGain = 1.5F;

// The median, so that an object that came or went does not count.
float GainBetween(const cv::Mat3f& before, const cv::Mat3f& after) {
  const auto brightness = [](const cv::Vec3f& rgb) { return rgb[0] + rgb[1] + rgb[2] + 1; };
  std::vector<float> gains(before.total());
  std::transform(
      before.begin(), before.end(), after.begin(), gains.begin(),
      [&](const cv::Vec3f& a, const cv::Vec3f& b) { return brightness(b) / brightness(a); });
  const auto middle = gains.begin() + gains.size() / 2;
  std::ranges::nth_element(gains, middle);
  return std::clamp(*middle, 1 / kMaxGain, kMaxGain);
}

bool LookAlike(const cv::Mat3f& before, const cv::Mat3f& after) {
  if (before.size() != after.size()) return false;
  const float gain = GainBetween(before, after);
  int changed = 0;
  for (int y = 0; y < before.rows; ++y) {
    for (int x = 0; x < before.cols; ++x) {
      // What has burnt out in the brighter picture is cut off alike in the other.
      const float white = 255 * std::min(gain, 1.F);
      cv::Vec3f change;
      for (int band = 0; band < 3; ++band) {
        change[band] =
            std::min(gain * before(y, x)[band], white) - std::min(after(y, x)[band], white);
      }
      changed += change.dot(change) > kMinChange * kMinChange ? 1 : 0;
    }
  }
  return changed < kMinChangedPixels;
}

}  // namespace

ChangeDetector::State ChangeDetector::Observe(const Frame& frame) {
  cv::Mat3f thumbnail;
  Reduce(frame.rgb, kThumbnailSide).convertTo(thumbnail, CV_32F);
  // Against the start of the rest and not the last frame, so that a slow creep adds up.
  if (LookAlike(resting_, thumbnail)) {
    frames_at_rest_ = std::min(frames_at_rest_ + 1, still_frames_);
  } else {
    resting_ = thumbnail;
    frames_at_rest_ = 0;
    answered_ = false;
  }
  if (answered_) return State::kUnchanged;
  if (frames_at_rest_ < still_frames_) return State::kChanging;
  answered_ = true;
  return State::kSettled;
}

}  // namespace whatsit
