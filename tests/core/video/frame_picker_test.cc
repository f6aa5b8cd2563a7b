#include "core/video/frame_picker.h"

#include <functional>
#include <opencv2/imgproc.hpp>

#include "core/base/angles.h"
#include "core/render/turntable.h"
#include "core/video/high_range.h"
#include "core/video/sharpness.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using testing::SizeIs;

cv::Mat3b Seen(float angle_degrees) {
  static const SyntheticObject object = MakeSyntheticObject(1, 1, 0);
  return RenderOnTurntable(object, {.angle_degrees = angle_degrees, .size = {96, 96}}).frame.rgb;
}

cv::Mat3b Smeared(const cv::Mat3b& rgb, cv::Size length = {9, 1}) {
  cv::Mat3b smeared;
  cv::blur(rgb, smeared, length);
  return smeared;
}

cv::Mat3b Grainy(const cv::Mat3b& rgb, int seed) {
  cv::Mat3b grain(rgb.size());
  cv::RNG(seed + 1).fill(grain, cv::RNG::UNIFORM, 0, 8);
  return rgb + grain;
}

using PickedFrames = std::vector<PickedFrame>;
using Film = std::function<cv::Mat3b(int)>;

// Frame i is shown at second i.
absl::StatusOr<PickedFrames> TryPick(std::optional<Turn> turn, int count, const Film& film) {
  FramePicker picker(turn);
  for (int i = 0; i < count; ++i) EXPECT_OK(picker.Offer({film(i), 1.0 * i, 1.0 * i / count}));
  return std::move(picker).Finish();
}

PickedFrames Pick(std::optional<Turn> turn, int count, const Film& film) {
  return TryPick(turn, count, film).value();
}

TEST(Sharpness, FallsWithASmearInEitherDirectionButNotWithContrast) {
  const cv::Mat3b crisp = Seen(30);
  EXPECT_GT(Sharpness(crisp / 2), 0.8 * Sharpness(crisp));
  EXPECT_LT(Sharpness(Grainy(Smeared(crisp, {9, 1}), 1)), 0.5 * Sharpness(crisp));
  EXPECT_LT(Sharpness(Grainy(Smeared(crisp, {1, 9}), 1)), 0.5 * Sharpness(crisp));
  EXPECT_LT(Sharpness(Grainy(cv::Mat3b::zeros(96, 96), 1)), 0.5 * Sharpness(crisp));
  EXPECT_EQ(Sharpness(cv::Mat3b::zeros(1, 1)), 0);
}

TEST(FramePicker, TheAngleGrowsAsTheTurntableTurnsClockwise) {
  const auto film = [](int i) { return Seen(5.0F * i); };
  const PickedFrames clockwise = Pick(Turn::kClockwise, 72, film);
  const PickedFrames anticlockwise = Pick(Turn::kAnticlockwise, 72, film);
  ASSERT_THAT(clockwise, SizeIs(36));
  ASSERT_THAT(anticlockwise, SizeIs(36));
  for (int i = 0; i < 36; ++i) {
    EXPECT_EQ(clockwise[i].seconds, 2 * i);
    EXPECT_NEAR(*clockwise[i].angle_degrees, 10 * i, 1e-3);
    EXPECT_NEAR(*anticlockwise[i].angle_degrees, (360 - 10 * i) % 360, 1e-3);
  }
}

TEST(FramePicker, PassesOverBlurAndKeepsEachFramesOwnAngle) {
  const auto is_blurred = [](int i) { return i % 3 != 1 || (i >= 30 && i < 42); };
  const PickedFrames picked = Pick(Turn::kClockwise, 108, [&](int i) {
    const cv::Mat3b rgb = Seen(360.0F * i / 108);
    return is_blurred(i) ? Smeared(rgb) : rgb;
  });
  EXPECT_THAT(picked, SizeIs(32));
  for (const PickedFrame& frame : picked) {
    EXPECT_FALSE(is_blurred(frame.seconds)) << frame.seconds;
    EXPECT_NEAR(*frame.angle_degrees, 360 * frame.seconds / 108, 1e-3);
  }
}

TEST(FramePicker, RefusesWhatIsNotOneRevolution) {
  const auto half = [](int i) { return Seen(2.5F * i); };
  const auto late = [](int i) { return Seen(std::max(0, i - 6) * 12.0F); };
  EXPECT_THAT(TryPick(Turn::kClockwise, 36, half),
              FailsWith(absl::StatusCode::kInvalidArgument, "exactly once"));
  EXPECT_THAT(TryPick(Turn::kClockwise, 36, late),
              FailsWith(absl::StatusCode::kInvalidArgument, "exactly once"));
}

TEST(FramePicker, AHandThatLingersGivesEachViewOnceAndNoAngle) {
  const std::vector<cv::Mat3b> views = {Seen(0), Seen(60), Seen(120), Seen(0)};
  const PickedFrames picked =
      Pick(std::nullopt, 200, [&](int i) { return Grainy(views[i / 50], i); });
  ASSERT_THAT(picked, SizeIs(3));
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(static_cast<int>(picked[i].seconds) / 50, i);
    EXPECT_FALSE(picked[i].angle_degrees);
  }
}

TEST(FramePicker, ABusyVideoIsThinnedOverItsWholeLength) {
  const PickedFrames picked = Pick(std::nullopt, 120, [](int i) { return Seen(3.0F * i); });
  ASSERT_THAT(picked, SizeIs(36));
  EXPECT_LT(picked.front().seconds, 5);
  EXPECT_GT(picked.back().seconds, 110);
}

TEST(FramePicker, OneBlankFrameIsStillAVideo) {
  const auto blank = [](int) { return cv::Mat3b(cv::Mat3b::zeros(4, 4)); };
  EXPECT_THAT(Pick(std::nullopt, 1, blank), SizeIs(1));
  EXPECT_THAT(Pick(Turn::kClockwise, 1, blank), SizeIs(1));
}

cv::Vec3d Standard(const cv::Vec3d& percent, HighRange range) {
  return ToStandardRange(cv::Mat3b(1, 1, cv::Vec3b(percent * 2.55)), range)(0, 0);
}

// An 18% grey card is 118 in sRGB. Light of 0.5 in sRGB's red alone, which is 188, is 0.314, 0.035
// and 0.008 in BT.2020's primaries.
TEST(HighRange, GreyWhiteAndRedComeOutAsInAPhoto) {
  constexpr auto kHlg = HighRange::kHybridLogGamma;
  EXPECT_LT(cv::norm(Standard({38, 38, 38}, kHlg) - cv::Vec3d(118, 118, 118)), 3);
  EXPECT_LT(cv::norm(Standard({49.9, 16.6, 8.1}, kHlg) - cv::Vec3d(188, 0, 0)), 8);
  EXPECT_NEAR(Standard({75, 75, 75}, kHlg)[0], 247, 4);
  EXPECT_NEAR(Standard({58, 58, 58}, HighRange::kPerceptualQuantiser)[0], 247, 4);
  EXPECT_EQ(Standard({100, 100, 100}, HighRange::kPerceptualQuantiser)[0], 255);
}

}  // namespace
}  // namespace whatsit
