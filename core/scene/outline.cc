#include "core/scene/outline.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

constexpr int kSamples = 1600;
constexpr size_t kMinPoints = 12;

// Noise would carry an object's nearest points nearer still. Neighbours count in opposite pairs,
// which leaves a slope where it is, and not across a step.
float SmoothedDepth(const cv::Mat1f& depth_metres, const cv::Point& pixel) {
  constexpr int kReach = 2;
  const float own = depth_metres(pixel);
  if (!cv::Rect(kReach, kReach, depth_metres.cols - 2 * kReach, depth_metres.rows - 2 * kReach)
           .contains(pixel))
    return own;
  float sum = own;
  float count = 1;
  for (const cv::Point& step :
       {cv::Point(kReach, 0), {0, kReach}, {kReach, kReach}, {kReach, -kReach}}) {
    const float mean = (depth_metres(pixel + step) + depth_metres(pixel - step)) / 2;
    if (std::abs(mean - own) > 0.015F * own) continue;
    sum += 2 * mean;
    count += 2;
  }
  return sum / count;
}

// Drops what lies farther from the bulk of the points than the object is wide.
void DropStrays(std::vector<cv::Point3f>& points, float width_per_depth) {
  std::vector<float> depths(points.size());
  std::ranges::transform(points, depths.begin(), &cv::Point3f::z);
  const auto quantile = [&](size_t tenths) {
    const auto place = depths.begin() + depths.size() * tenths / 10;
    std::ranges::nth_element(depths, place);
    return *place;
  };
  const float median = quantile(5);
  // A mask that is a little too wide takes in the wall behind.
  const float reach = 1.2F * width_per_depth * median;
  const float near = std::max(quantile(1) - reach / 2, median - reach);
  const float far = std::min(quantile(9) + reach / 2, median + reach);
  std::erase_if(points, [&](const cv::Point3f& point) { return point.z < near || point.z > far; });
}

}  // namespace

Outline Outline::Of(const cv::Mat1b& mask, const cv::Point& corner) {
  const cv::Rect box = cv::boundingRect(mask);
  if (box.empty()) return {};
  return {box + corner, mask(box) != 0};
}

Region Outline::ToRegion(const cv::Size& picture) const {
  Region region{.box = box};
  if (!mask.empty()) {
    region.mask = cv::Mat1b::zeros(picture);
    mask.copyTo(region.mask(box));
  }
  return region;
}

std::vector<cv::Point3f> SurfacePoints(const Outline& outline, const cv::Mat1f& depth_metres,
                                       const Camera& camera) {
  const cv::Rect& box = outline.box;
  const int step = std::max(1, cvRound(std::sqrt(static_cast<double>(box.area()) / kSamples)));
  const cv::Mat1f depth = depth_metres(box);
  const auto marked = [&](int x, int y) { return outline.mask.empty() || outline.mask(y, x) != 0; };
  std::vector<cv::Point3f> points;
  for (int y = 1; y + 1 < box.height; y += step) {
    for (int x = 1; x + 1 < box.width; x += step) {
      if (IsMeasured(depth(y, x)) && marked(x - 1, y) && marked(x + 1, y) && marked(x, y - 1) &&
          marked(x, y + 1)) {
        const cv::Point pixel = box.tl() + cv::Point(x, y);
        points.push_back(RayThrough(camera, pixel) * SmoothedDepth(depth_metres, pixel));
      }
    }
  }
  if (points.size() < kMinPoints) return {};
  DropStrays(points, static_cast<float>(LongerSide(box.size()) / camera.fx));
  return points;
}

}  // namespace whatsit
