#include "core/features/relief.h"

#include <gmock/gmock.h>

#include <cmath>
#include <opencv2/core.hpp>

namespace whatsit {
namespace {

constexpr double kFocalLength = 600;

// A round face towards the camera: a ball's for a bulge of 1, a disc for 0, a bowl for -1.
Cutout RoundFace(float radius_metres, float distance_metres, float bulge) {
  const float radius = kFocalLength * radius_metres / distance_metres;
  const int side = 2 * cvCeil(radius);
  Cutout cutout{.mask = cv::Mat1b::zeros(side, side),
                .box = {0, 0, side, side},
                .depth_metres = cv::Mat1f(side, side, 3.F),
                .camera = Camera{kFocalLength, kFocalLength, side / 2.0, side / 2.0}};
  for (int i = 0; i < side * side; ++i) {
    const cv::Point at(i % side, i / side);
    const float share = std::hypot(at.x + 0.5F - side / 2.F, at.y + 0.5F - side / 2.F) / radius;
    if (share > 1) continue;
    cutout.mask(at) = 255;
    cutout.depth_metres(at) =
        distance_metres - bulge * radius_metres * std::sqrt(1 - share * share);
  }
  return cutout;
}

float Distance(const Cutout& a, const Cutout& b) {
  return ShapeDistance(Relief::Of(a).value().shape, Relief::Of(b).value().shape).value();
}

TEST(Relief, MeasuresSizeInMetresAtAnyDistance) {
  for (const float distance_metres : {0.5F, 1.F, 2.F}) {
    const Relief relief = Relief::Of(RoundFace(0.06F, distance_metres, 0)).value();
    // A disc's standard deviation is half its radius.
    EXPECT_NEAR(relief.spread_metres[0], 0.03, 0.0006);
    EXPECT_NEAR(relief.spread_metres[1], 0.03, 0.0006);
  }
}

TEST(Relief, TellsBallDiscAndBowlApartWhateverTheirSize) {
  for (const float bulge : {-1.F, 0.F, 1.F}) {
    const Cutout face = RoundFace(0.04F, 0.6F, bulge);
    EXPECT_LT(Distance(face, RoundFace(0.1F, 2, bulge)), 0.02);
    EXPECT_GT(Distance(face, RoundFace(0.04F, 0.6F, bulge == 1 ? -1 : bulge + 1)), 0.5);
  }
}

TEST(Relief, AHoleIsNeitherAnEdgeNorMissingSize) {
  const Cutout whole = RoundFace(0.05F, 0.7F, 1);
  Cutout holed = whole;
  holed.depth_metres = whole.depth_metres.clone();
  holed.depth_metres(cv::Rect(10, 25, 22, 22)) = 0;
  holed.depth_metres.colRange(60, 66) = 0;
  EXPECT_LT(Distance(whole, holed), 0.1);
  EXPECT_TRUE(Relief::Of(holed)->spread_metres.isApprox(Relief::Of(whole)->spread_metres, 0.02F));
}

TEST(Relief, HasNoSizeWithoutACameraAndIsAbsentWithoutDepthOrOutline) {
  Cutout cutout = RoundFace(0.05F, 1, 1);
  cutout.camera.reset();
  EXPECT_TRUE(Relief::Of(cutout).value().spread_metres.isZero());
  EXPECT_FALSE(Relief::Of({.box = cutout.box, .depth_metres = cutout.depth_metres}));
  EXPECT_FALSE(Relief::Of({.mask = cutout.mask, .box = cutout.box}));
  cutout.depth_metres.rowRange(5, cutout.box.height) = 0;
  EXPECT_FALSE(Relief::Of(cutout));
}

}  // namespace
}  // namespace whatsit
