#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/render/stage.h"

namespace whatsit {
namespace {

// Those of a first Kinect. Both are in inverse depth, per metre, so in depth they grow with its
// square: 1.5 mm and 2.9 mm at one metre.
constexpr float kDisparityNoise = 0.0015F;
constexpr float kDisparityStep = 0.00285F;
constexpr float kRaggedPixels = 0.7F;
constexpr float kEdgeMetres = 0.03F;
// The share of a normal distribution beyond this is 1%.
constexpr float kPatchDeviations = 2.33F;

// Normal values of about unit deviation that stay alike over `grain` pixels.
cv::Mat1f SmoothNoise(cv::Size size, int grain, Random& random) {
  cv::Mat1f coarse(size.height / grain + 1, size.width / grain + 1);
  for (float& value : coarse) value = 1.5F * random.Normal();
  cv::Mat1f noise;
  cv::resize(coarse, noise, size);
  return noise;
}

cv::Mat1f SensedDepth(const cv::Mat1f& exact, Random& random) {
  const cv::Size size = exact.size();
  const cv::Mat1f slip_x = SmoothNoise(size, 4, random);
  const cv::Mat1f slip_y = SmoothNoise(size, 4, random);
  const cv::Mat1f error = SmoothNoise(size, 3, random);
  const cv::Mat1f dullness = SmoothNoise(size, 12, random);
  cv::Mat1f jump;
  cv::morphologyEx(exact, jump, cv::MORPH_GRADIENT, cv::Mat());
  cv::Mat1f sensed = cv::Mat1f::zeros(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float depth =
          exact(std::clamp(cvRound(y + kRaggedPixels * slip_y(y, x)), 0, size.height - 1),
                std::clamp(cvRound(x + kRaggedPixels * slip_x(y, x)), 0, size.width - 1));
      const bool lost_at_edge = jump(y, x) > kEdgeMetres * depth && dullness(y, x) > 0;
      if (depth == 0 || lost_at_edge || dullness(y, x) > kPatchDeviations) continue;
      const float disparity = 1 / depth + kDisparityNoise * error(y, x);
      sensed(y, x) = 1 / (kDisparityStep * std::max(1, cvRound(disparity / kDisparityStep)));
    }
  }
  return sensed;
}

}  // namespace

Frame WithSensorNoise(const Frame& frame, Random random) {
  Frame sensed = frame;
  sensed.rgb = frame.rgb.clone();
  for (cv::Vec3b& pixel : sensed.rgb) {
    for (uint8_t& level : pixel.val)
      level = cv::saturate_cast<uint8_t>(level + random.Below(9) - 4);
  }
  if (!frame.depth_metres.empty()) sensed.depth_metres = SensedDepth(frame.depth_metres, random);
  return sensed;
}

}  // namespace whatsit
