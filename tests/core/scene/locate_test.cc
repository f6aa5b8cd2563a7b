#include "core/scene/locate.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "tests/support/rendered_cutout.h"

namespace whatsit {
namespace {

constexpr int kCategories = 20;

Cutout Locate(const cv::Mat3b& rgb) { return LocateObject({{rgb}}, {{0, 0}, rgb.size()}); }

// Intersection over union, once both are at the same scale: this is what the features see.
double Overlap(const Cutout& found, const Cutout& truth) {
  const cv::Mat1b a = NormaliseScale(found, 64).coverage;
  const cv::Mat1b b = NormaliseScale(truth, 64).coverage;
  return cv::sum(cv::min(a, b))[0] / cv::sum(cv::max(a, b))[0];
}

// For one object of each kind, in the picture that `stage` makes of it. Worst first.
template <typename Stage>
std::vector<double> Overlaps(const TurntableShot& shot, const Stage& stage) {
  std::vector<double> overlaps;
  for (int category = 0; category < kCategories; ++category) {
    const Cutout truth = RenderedCutout(category, 0, shot);
    overlaps.push_back(Overlap(Locate(stage(truth.rgb)), truth));
  }
  std::ranges::sort(overlaps);
  return overlaps;
}

// Some objects have large parts of the backdrop's own colour.
TEST(LocateObject, FindsTheOutlineOnABackdropOfAnyColour) {
  for (const cv::Vec3b& backdrop : {cv::Vec3b(0, 0, 0),
                                    {24, 24, 24},
                                    {128, 128, 128},
                                    {255, 255, 255},
                                    {30, 70, 190},
                                    {40, 170, 60},
                                    {200, 40, 40},
                                    {190, 150, 100}}) {
    const std::vector<double> overlaps =
        Overlaps({.angle_degrees = 30, .backdrop = backdrop}, std::identity());
    EXPECT_GT(overlaps[kCategories / 2], 0.9) << backdrop;
    EXPECT_GT(overlaps[kCategories / 5], 0.75) << backdrop;
  }
}

TEST(LocateObject, IgnoresSensorNoiseAndUnevenLight) {
  cv::RNG random(1);
  const std::vector<double> overlaps =
      Overlaps({.angle_degrees = 30, .backdrop = {30, 70, 190}}, [&](const cv::Mat3b& rgb) {
        cv::Mat3f noisy(rgb.size());
        random.fill(noisy, cv::RNG::NORMAL, 0, 3);
        for (int y = 0; y < rgb.rows; ++y) noisy.row(y) += cv::Mat3f(rgb.row(y)) * (1 - 0.002 * y);
        return cv::Mat3b(noisy);
      });
  EXPECT_GT(overlaps[kCategories / 5], 0.85);
}

TEST(LocateObject, FindsASmallObjectInALargePicture) {
  for (const auto& [side, width] : {std::pair(160, 640), {56, 640}, {160, 1920}}) {
    const TurntableShot shot{.angle_degrees = 30, .size = {side, side}, .backdrop = {30, 70, 190}};
    const std::vector<double> overlaps = Overlaps(shot, [&](const cv::Mat3b& rgb) {
      cv::Mat3b large(width * 3 / 4, width, shot.backdrop);
      rgb.copyTo(large(cv::Rect({width / 2 + 31, 57}, rgb.size())));
      return large;
    });
    EXPECT_GT(overlaps[kCategories / 5], 0.8) << side << " in " << width;
  }
}

TEST(LocateObject, LeavesOutSpecksAndWhatReachesInFromTheEdge) {
  const Cutout truth = RenderedCutout(0);
  cv::Mat3b rgb;
  cv::copyMakeBorder(truth.rgb, rgb, 30, 30, 30, 30, cv::BORDER_REPLICATE);
  rgb(cv::Rect(0, 70, 20, 40)) = cv::Vec3b(220, 180, 150);
  rgb(cv::Rect(165, 20, 4, 4)) = cv::Vec3b(255, 255, 255);
  EXPECT_GT(Overlap(Locate(rgb), truth), 0.85);
}

TEST(LocateObject, LooksOnlyWithinTheBounds) {
  const Cutout truth = RenderedCutout(0);
  cv::Mat3b rgb;
  cv::hconcat(RenderedCutout(1).rgb, truth.rgb, rgb);
  EXPECT_GT(Overlap(LocateObject({{rgb}}, {128, 0, 128, 128}), truth), 0.85);
}

TEST(LocateObject, TakesTheBoundsAsTheyAreInClutter) {
  cv::RNG random(2);
  for (int category = 0; category < kCategories; ++category) {
    const Cutout truth = RenderedCutout(category);
    cv::Mat3b rgb(12, 12);
    random.fill(rgb, cv::RNG::UNIFORM, 0, 256);
    cv::resize(rgb, rgb, truth.rgb.size(), 0, 0, cv::INTER_NEAREST);
    truth.rgb.copyTo(rgb, truth.mask);
    const Cutout found = Locate(rgb);
    EXPECT_TRUE(found.mask.empty()) << category;
    EXPECT_EQ(found.box, cv::Rect(0, 0, 128, 128)) << category;
  }
}

TEST(LocateObject, TakesABlankOrThinPictureWhole) {
  for (const cv::Size size : {cv::Size(640, 480), {12, 12}, {1, 500}, {3000, 9}}) {
    EXPECT_EQ(Locate(cv::Mat3b(size, cv::Vec3b(90, 90, 90))).box, cv::Rect({0, 0}, size));
  }
}

TEST(LocateObject, TrustsTheCallersMask) {
  Sighting sighting{{RenderedCutout(0).rgb}, {.mask = cv::Mat1b::zeros(128, 128)}};
  const cv::Rect corner(0, 0, 20, 30);
  sighting.region.mask(corner) = 1;
  const Cutout found = LocateObject(sighting, corner);
  EXPECT_EQ(found.box, corner);
  EXPECT_EQ(cv::norm(found.mask, sighting.region.mask), 0);
}

}  // namespace
}  // namespace whatsit
