#include "core/features/sketch.h"

#include <gtest/gtest.h>

#include <opencv2/core.hpp>

#include "tests/support/rendered_cutout.h"

namespace whatsit {
namespace {

constexpr int kCategories = 20;

Crop CropOf(int category, int instance = 0) {
  return NormaliseScale(RenderedCutout(category, instance), 64);
}

// Over one object of each kind, after `change`, as a share of its agreement with itself.
template <typename Change>
double AgreementKept(const Change& change) {
  double kept = 0;
  for (int category = 0; category < kCategories; ++category) {
    Crop crop = CropOf(category);
    const Sketch taught = MakeSketch(crop);
    change(crop, category);
    kept += SketchAgreement(MakeSketch(crop), taught) / SketchAgreement(taught, taught);
  }
  return kept / kCategories;
}

TEST(SketchAgreement, IsHighForAnObjectAndItself) {
  for (int category = 0; category < kCategories; ++category) {
    const Sketch sketch = MakeSketch(CropOf(category));
    EXPECT_GT(SketchAgreement(sketch, sketch), 0.5) << category;
    EXPECT_LE(SketchAgreement(sketch, sketch), 1) << category;
  }
}

TEST(SketchAgreement, IgnoresExposureAndWhiteBalance) {
  EXPECT_NEAR(AgreementKept([](Crop& crop, int) {
                cv::multiply(crop.rgb, cv::Scalar(0.9, 0.75, 0.65), crop.rgb);
              }),
              1, 0.05);
}

TEST(SketchAgreement, LosesLittleMoreThanThePartThatIsHidden) {
  const double kept = AgreementKept(
      [](Crop& crop, int) { crop.rgb(cv::Rect(0, 0, 32, 32)) = cv::Vec3b(250, 20, 240); });
  EXPECT_GT(kept, 0.6);
  EXPECT_LT(kept, 0.8);
}

TEST(SketchAgreement, KeepsTheInsideOfAnObjectOnAnotherBackground) {
  const double kept = AgreementKept([](Crop& crop, int) {
    crop.rgb.setTo(cv::Scalar(200, 170, 120), crop.coverage < 128);
    crop.coverage = 255;
  });
  EXPECT_GT(kept, 0.5);
}

TEST(SketchAgreement, IsLowForAnotherObject) {
  EXPECT_LT(AgreementKept([](Crop& crop, int category) { crop = CropOf(category + 1); }), 0.05);
  EXPECT_LT(AgreementKept([](Crop& crop, int category) { crop = CropOf(category, 1); }), 0.35);
}

TEST(SketchAgreement, IsZeroWithAnEmptySketch) {
  EXPECT_EQ(SketchAgreement(MakeSketch(CropOf(0)), {}), 0);
  EXPECT_EQ(SketchAgreement({}, MakeSketch(CropOf(0))), 0);
}

}  // namespace
}  // namespace whatsit
