#include "core/scene/change_detector.h"

#include <gtest/gtest.h>

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "core/render/stage.h"

namespace whatsit {
namespace {

// A grey wall with a window, and a red thing of `side` pixels at `x`.
Frame RoomWith(int x, int side = 40, double gain = 1) {
  cv::Mat3b rgb(240, 320, cv::Vec3b(120, 120, 120));
  rgb(cv::Rect(200, 20, 80, 60)) = cv::Vec3b(250, 250, 250);
  rgb(cv::Rect(x, 150, side, side)) = cv::Vec3b(200, 40, 40);
  return {rgb * gain};
}

// '.' for unchanged, '~' for changing and '!' for settled.
std::string Watch(const std::vector<Frame>& frames) {
  ChangeDetector detector;
  Random random(1);
  std::string states;
  for (const Frame& frame : frames) {
    states +=
        ".~!"[static_cast<int>(detector.Observe(WithSensorNoise(frame, Random(random.Bits()))))];
  }
  return states;
}

TEST(ChangeDetector, SettlesOnceAtTheStartAndOnceAfterEachChange) {
  const Frame here = RoomWith(20);
  const Frame there = RoomWith(140);
  EXPECT_EQ(
      Watch({here, here, here, here, RoomWith(60), RoomWith(100), there, there, there, there}),
      "~~!.~~~~!.");
}

TEST(ChangeDetector, NoticesTheSmallestObjectThatCanBeJudged) {
  const Frame empty = RoomWith(20, 0);
  EXPECT_EQ(Watch({empty, empty, empty, RoomWith(21, 12)}), "~~!~");
}

TEST(ChangeDetector, IgnoresADriftOfTheExposureButNotTheLightGoingOut) {
  const auto lit = [](double gain) { return RoomWith(20, 40, gain); };
  EXPECT_EQ(Watch({lit(1), lit(1), lit(1), lit(1.1), lit(1.25), lit(0.8), lit(0.2)}), "~~!...~");
}

TEST(ChangeDetector, TakesAnotherShapeOfPictureForAChange) {
  const Frame frame = RoomWith(20);
  EXPECT_EQ(Watch({frame, frame, frame, {frame.rgb.rowRange(0, 100)}}), "~~!~");
}

}  // namespace
}  // namespace whatsit
