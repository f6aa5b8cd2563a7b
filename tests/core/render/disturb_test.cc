#include "core/render/disturb.h"

#include <opencv2/core.hpp>
#include <set>

#include "tests/support/rendered_cutout.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

bool Same(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() && (a.empty() || cv::norm(a, b) == 0);
}

TEST(Disturb, DependsOnTheSeedAloneAndLeavesItsInputUntouched) {
  const Cutout cutout = RenderedCutout(0);
  std::set<double> norms;
  for (int seed = 0; seed < 50; ++seed) {
    const Sighting first = Disturb(cutout, Random(seed));
    const Sighting second = Disturb(cutout, Random(seed));
    EXPECT_TRUE(Same(first.frame.rgb, second.frame.rgb)) << seed;
    EXPECT_TRUE(Same(first.region.mask, second.region.mask)) << seed;
    norms.insert(cv::norm(first.frame.rgb));
  }
  EXPECT_EQ(norms.size(), 50);
  EXPECT_TRUE(Same(cutout.rgb, RenderedCutout(0).rgb));
  EXPECT_TRUE(Same(cutout.mask, RenderedCutout(0).mask));
}

TEST(Disturb, KeepsTheObjectInViewAndAnyMaskOnIt) {
  Cutout green = RenderedCutout(0);
  green.rgb.setTo(cv::Scalar(0, 200, 0), green.mask);
  int masks = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const auto [frame, region] = Disturb(green, Random(seed));
    cv::Mat1b seen;
    cv::inRange(frame.rgb, cv::Scalar(0, 50, 0), cv::Scalar(70, 255, 70), seen);
    EXPECT_GT(cv::mean(seen)[0] / 255, 0.15) << seed;
    if (region.mask.empty()) continue;
    ++masks;
    EXPECT_GT(cv::mean(seen, region.mask)[0] / 255, 0.8) << seed;
  }
  EXPECT_GT(masks, 0);
}

TEST(Disturb, MakesAPictureOfAnyShapeAndNeverAnEmptyMask) {
  for (const cv::Size size : {cv::Size(1, 96), {96, 1}, {1, 12}, {12, 12}, {2, 2}, {96, 96}}) {
    Cutout cutout{.rgb = cv::Mat3b(size, cv::Vec3b(200, 90, 30)), .box = {{0, 0}, size}};
    cv::Mat1b dot = cv::Mat1b::zeros(size);
    dot(size.height / 2, size.width / 2) = 1;
    for (const cv::Mat1b& mask : {cv::Mat1b(), cv::Mat1b(size, 1), dot}) {
      cutout.mask = mask;
      for (int seed = 0; seed < 100; ++seed) {
        const auto [frame, region] = Disturb(cutout, Random(seed));
        ASSERT_OK(RegionBounds({frame})) << size << ", seed " << seed;
        if (region.mask.empty()) continue;
        ASSERT_EQ(region.mask.size(), frame.rgb.size());
        ASSERT_GT(cv::countNonZero(region.mask), 0);
      }
    }
  }
}

}  // namespace
}  // namespace whatsit
