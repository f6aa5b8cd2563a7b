#include "core/image/crop.h"

#include <climits>
#include <opencv2/imgproc.hpp>

#include "core/image/region.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

const cv::Vec3b kRed(200, 0, 0);
const cv::Vec3b kBlue(0, 0, 200);

cv::Mat1b MaskOf(cv::Size size, const cv::Rect& marked, int level = 1) {
  cv::Mat1b mask = cv::Mat1b::zeros(size);
  mask(marked) = level;
  return mask;
}

absl::StatusOr<cv::Rect> BoundsOf(const Region& region) {
  return RegionBounds({{cv::Mat3b(80, 100, kBlue)}, region});
}

auto IsRefused(const char* words) { return FailsWith(absl::StatusCode::kInvalidArgument, words); }

TEST(RegionBounds, ClipsTheBoxAndNarrowsItToTheMask) {
  const cv::Mat1b mask = MaskOf({100, 80}, {10, 20, 50, 30});
  EXPECT_EQ(BoundsOf({}).value(), cv::Rect(0, 0, 100, 80));
  EXPECT_EQ(BoundsOf({cv::Rect(-10, 60, 40, 40)}).value(), cv::Rect(0, 60, 30, 20));
  EXPECT_EQ(BoundsOf({cv::Rect(5, 5, INT_MAX, INT_MAX)}).value(), cv::Rect(5, 5, 95, 75));
  EXPECT_EQ(BoundsOf({.mask = mask}).value(), cv::Rect(10, 20, 50, 30));
  EXPECT_EQ(BoundsOf({cv::Rect(30, 0, 70, 40), mask}).value(), cv::Rect(30, 20, 30, 20));
  EXPECT_OK(BoundsOf({cv::Rect(0, 0, 1, kMinRegionSide)}));
}

TEST(RegionBounds, NamesWhatIsWrong) {
  EXPECT_THAT(RegionBounds({}), IsRefused("no pixels"));
  EXPECT_THAT(RegionBounds({{cv::Mat3b(80, 100), cv::Mat1f(40, 50)}}), IsRefused("depth is 50x40"));
  EXPECT_THAT(BoundsOf({.mask = cv::Mat1b::ones(100, 80)}), IsRefused("mask is 80x100"));
  EXPECT_THAT(BoundsOf({.mask = cv::Mat1b::zeros(80, 100)}), IsRefused("mask is empty"));
  EXPECT_THAT(BoundsOf({cv::Rect(50, 0, 50, 80), MaskOf({100, 80}, {0, 0, 50, 80})}),
              IsRefused("empty inside the box"));
  EXPECT_THAT(BoundsOf({cv::Rect(89, 69, 50, 50)}), IsRefused("11x11 is too small"));
  for (const cv::Rect box : {cv::Rect(100, 0, 20, 20), cv::Rect(50, 50, -20, -20),
                             cv::Rect(5, 5, 0, 30), cv::Rect(INT_MIN, INT_MIN, INT_MAX, INT_MAX)}) {
    EXPECT_THAT(BoundsOf({box}), IsRefused("covers nothing")) << box;
  }
}

TEST(Resize, AveragesFineStripesAway) {
  cv::Mat1b stripes(700, 700);
  for (int x = 0; x < stripes.cols; ++x) stripes.col(x) = x % 3 == 0 ? 255 : 0;
  for (const int side : {16, 50, 64}) {
    EXPECT_LT(cv::norm(Resize(stripes, {side, side}), cv::Mat1b(side, side, 85), cv::NORM_INF), 32);
  }
}

TEST(Reduce, KeepsTheAspectRatioAndNeverEnlarges) {
  EXPECT_EQ(Reduce(cv::Mat1b::zeros(300, 400), 100).size(), cv::Size(100, 75));
  EXPECT_EQ(Reduce(cv::Mat1b::zeros(1, 4000), 100).size(), cv::Size(100, 1));
  EXPECT_EQ(Reduce(cv::Mat1b::zeros(30, 40), 100).size(), cv::Size(40, 30));
}

// A red box in a blue picture.
Cutout RedBox(cv::Size size, const cv::Rect& box) {
  Cutout cutout{.rgb = cv::Mat3b(size, kBlue), .box = box};
  cutout.rgb(box) = kRed;
  return cutout;
}

TEST(NormaliseScale, CentresTheBoxAtFullLengthAndShowsNothingOutsideIt) {
  for (const int scale : {1, 3, 20}) {
    const Crop crop = NormaliseScale(RedBox({700, 400}, {31, 17, 32 * scale, 16 * scale}), 64);
    EXPECT_EQ(cv::norm(crop.rgb, cv::Mat3b(64, 64, kRed)), 0);
    EXPECT_EQ(cv::norm(crop.coverage, MaskOf({64, 64}, {0, 16, 64, 32}, 255)), 0);
  }
}

TEST(NormaliseScale, TurnsAnyMarkOfAMaskIntoCoverage) {
  Cutout cutout = RedBox({300, 300}, {20, 10, 128, 256});
  cutout.mask = MaskOf({300, 300}, {20, 10, 62, 256});
  cv::Mat1b expected = MaskOf({64, 64}, {16, 0, 15, 64}, 255);
  expected.col(31) = 128;
  EXPECT_LE(cv::norm(NormaliseScale(cutout, 64).coverage, expected, cv::NORM_INF), 1);
}

TEST(NormaliseScale, KeepsABoxOnePixelThin) {
  const Crop crop = NormaliseScale(RedBox({1, 900}, {0, 0, 1, 900}), 64);
  EXPECT_EQ(cv::boundingRect(crop.coverage), cv::Rect(31, 0, 2, 64));
}

TEST(ReduceCutout, KeepsTheObjectInItsBoxWithSomeSurroundings) {
  Cutout cutout = RedBox({2000, 1500}, {800, 600, 400, 200});
  cutout.mask = cv::Mat1b::ones(1500, 2000);
  const Cutout reduced = ReduceCutout(cutout, 100);
  ASSERT_EQ(reduced.rgb.size(), cv::Size(200, 150));
  EXPECT_EQ(reduced.box, cv::Rect(50, 50, 100, 50));
  EXPECT_EQ(cv::norm(reduced.rgb, RedBox({200, 150}, reduced.box).rgb), 0);
  EXPECT_EQ(cv::norm(reduced.mask, MaskOf({200, 150}, reduced.box, 255)), 0);
}

TEST(ReduceCutout, KeepsEveryBoxInsideThePictureAndNeverEnlarges) {
  for (const cv::Rect box : {cv::Rect(0, 0, 333, 217), cv::Rect(332, 0, 1, 217),
                             cv::Rect(0, 216, 333, 1), cv::Rect(320, 204, 13, 13)}) {
    const Cutout reduced = ReduceCutout(RedBox({333, 217}, box), 50);
    EXPECT_EQ(reduced.box & cv::Rect({0, 0}, reduced.rgb.size()), reduced.box) << box;
    EXPECT_FALSE(reduced.box.empty()) << box;
    EXPECT_EQ(std::max(reduced.box.width, reduced.box.height),
              std::min(50, std::max(box.width, box.height)));
    EXPECT_TRUE(reduced.mask.empty());
  }
}

TEST(ReduceCutout, KeepsTheMaskOfAThinObject) {
  Cutout cable = RedBox({600, 600}, {0, 0, 600, 600});
  cable.mask = cv::Mat1b::zeros(600, 600);
  cv::line(cable.mask, {0, 0}, {599, 599}, 255);
  EXPECT_GT(cv::countNonZero(ReduceCutout(cable, 100).mask), 50);
}

}  // namespace
}  // namespace whatsit
