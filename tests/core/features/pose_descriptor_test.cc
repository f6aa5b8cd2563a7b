#include "core/features/pose_descriptor.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <opencv2/imgproc.hpp>

#include "core/base/random.h"
#include "core/manifold/pose_manifold.h"
#include "core/render/turntable.h"

namespace whatsit {
namespace {

constexpr int kObjects = 8;
constexpr int kViews = 18;

Cutout Photograph(const SyntheticObject& object, float angle_degrees) {
  const Sighting sighting = RenderOnTurntable(object, {.angle_degrees = angle_degrees});
  return {sighting.frame.rgb, sighting.region.mask, cv::boundingRect(sighting.region.mask)};
}

PoseManifold Teach(const SyntheticObject& object) {
  std::vector<Viewpoint> viewpoints;
  Matrix rows;
  for (int i = 0; i < kViews; ++i) {
    const float angle = 360.F * i / kViews;
    const Vector row = PoseDescriptor(NormaliseScale(Photograph(object, angle), kPoseCropSide));
    rows.conservativeResize(kViews, row.size());
    rows.row(i) = row;
    viewpoints.push_back({angle});
  }
  return {QuantisedMatrix(rows), viewpoints};
}

// Over new views of rendered objects that were taught with masks, each view spoiled first.
float MedianErrorDegrees(const std::function<void(Cutout&, Random&)>& spoil) {
  Random random(1);
  std::vector<float> errors;
  for (int kind = 0; kind < kObjects; ++kind) {
    const SyntheticObject object = MakeSyntheticObject(1, kind, 0);
    const PoseManifold manifold = Teach(object);
    for (int i = 0; i < 8; ++i) {
      const float truth = random.Uniform(0, 360);
      Cutout cutout = Photograph(object, truth);
      spoil(cutout, random);
      const ManifoldMatch match =
          manifold.MatchBest(RolledPoseDescriptors(NormaliseScale(cutout, kPoseCropSide)));
      errors.push_back(DegreesBetween(match.angle->degrees, truth));
    }
  }
  std::ranges::sort(errors);
  return errors[errors.size() / 2];
}

// The nearest taught angle has a median error of 5 degrees.
TEST(PoseDescriptor, GivesTheAngleBetweenTaughtViews) {
  EXPECT_LT(MedianErrorDegrees([](Cutout&, Random&) {}), 1);
}

TEST(PoseDescriptor, WithstandsOtherLightAndBlur) {
  const auto spoil = [](Cutout& cutout, Random&) {
    cv::multiply(cutout.rgb, cv::Scalar(0.66, 0.6, 0.54), cutout.rgb);
    cv::GaussianBlur(cutout.rgb, cutout.rgb, {}, 1.2);
  };
  EXPECT_LT(MedianErrorDegrees(spoil), 2.5);
}

TEST(PoseDescriptor, WithstandsALooseBoxOnClutterWithoutAMask) {
  const auto spoil = [](Cutout& cutout, Random& random) {
    cv::Mat3b clutter(8, 8);
    cv::RNG(random.Bits()).fill(clutter, cv::RNG::UNIFORM, 60, 200);
    cv::resize(clutter, clutter, cutout.rgb.size(), 0, 0, cv::INTER_NEAREST);
    clutter.copyTo(cutout.rgb, cutout.mask == 0);
    cutout.mask.release();
    cutout.box = (cutout.box - cv::Point(2, 6) + cv::Size(9, 9)) & cv::Rect({}, clutter.size());
  };
  EXPECT_LT(MedianErrorDegrees(spoil), 5);
}

TEST(PoseDescriptor, WithstandsARolledCamera) {
  const auto spoil = [](Cutout& cutout, Random& random) {
    const cv::Mat roll = cv::getRotationMatrix2D({64, 64}, random.Chance(0.5F) ? 12 : -12, 1);
    cv::warpAffine(cutout.rgb.clone(), cutout.rgb, roll, cutout.rgb.size());
    cv::warpAffine(cutout.mask.clone(), cutout.mask, roll, cutout.mask.size(), cv::INTER_NEAREST);
    cutout.box = cv::boundingRect(cutout.mask);
  };
  EXPECT_LT(MedianErrorDegrees(spoil), 3);
}

TEST(PoseDescriptor, HasUnitLengthEvenForNothingToSee) {
  const cv::Mat3b black(kPoseCropSide, kPoseCropSide, cv::Vec3b());
  const cv::Mat1b nothing = cv::Mat1b::zeros(black.size());
  cv::Mat1b corner = nothing.clone();
  corner(0, 0) = 1;
  for (const cv::Mat1b& coverage : {nothing, corner, cv::Mat1b(black.size(), 255)}) {
    for (const Vector& descriptor : RolledPoseDescriptors({black, coverage})) {
      EXPECT_NEAR(descriptor.norm(), 1, 1e-5);
    }
  }
}

}  // namespace
}  // namespace whatsit
