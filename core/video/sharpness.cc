#include "core/video/sharpness.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/image/crop.h"

namespace whatsit {
namespace {

// Finer blur than shows at this size is lost anyway when an object is cropped and reduced.
constexpr int kSide = 480;
constexpr int kCoarsePixels = 4;
// In grey levels. Without it the grain of a blank frame, which only the fine scale has, would pass
// for edges.
constexpr double kFaintestEdge = 10;

// The typical difference across `step`, weighted by its square so that flat parts do not count.
double EdgeHeight(const cv::Mat1f& grey, cv::Point step) {
  const cv::Rect part(0, 0, grey.cols - step.x, grey.rows - step.y);
  cv::Mat1f steps;
  cv::subtract(grey(part + step), grey(part), steps);
  cv::multiply(steps, steps, steps);
  return std::sqrt(steps.dot(steps) / (cv::sum(steps)[0] + 1));
}

}  // namespace

// A crisp edge is one step of the same height at either scale. A smeared one is many small steps at
// the fine scale, which the coarse scale joins.
float Sharpness(const cv::Mat3b& rgb) {
  cv::Mat1b bytes;
  cv::cvtColor(rgb, bytes, cv::COLOR_RGB2GRAY);
  const cv::Mat1f fine = Reduce(bytes, kSide);
  if (std::min(fine.rows, fine.cols) < 2 * kCoarsePixels) return 0;
  cv::Mat1f coarse;
  cv::blur(fine, coarse, {kCoarsePixels, kCoarsePixels});
  const auto along = [&](cv::Point direction) {
    return EdgeHeight(fine, direction) /
           (EdgeHeight(coarse, kCoarsePixels * direction) + kFaintestEdge);
  };
  return static_cast<float>(std::min(along({1, 0}), along({0, 1})));
}

}  // namespace whatsit
