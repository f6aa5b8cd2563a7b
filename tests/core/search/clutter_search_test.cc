#include "core/search/clutter_search.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <vector>

#include "core/search/alignment.h"
#include "core/search/look_alikes.h"
#include "core/search/scan_kernels.h"
#include "core/search/segmentation.h"
#include "core/search/shortlist.h"
#include "tests/support/collage.h"
#include "tests/support/rendered_cutout.h"
#include "tests/support/vector_targets.h"

namespace whatsit {
namespace {

using kernels::kMaxResponse;
using kernels::kScanRun;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using ScanKernels = OnEveryVectorTarget;
WHATSIT_ON_EVERY_VECTOR_TARGET(ScanKernels);

TEST_P(ScanKernels, ColourResponsesFollowTheirFormula) {
  Random random(1);
  std::array<std::array<float, kScanRun>, 4> planes;
  for (auto& plane : planes) std::ranges::generate(plane, [&] { return random.Uniform(0, 1); });
  for (float& base : planes[3]) base *= 25;
  const std::array<const float*, 3> bands = {planes[0].data(), planes[1].data(), planes[2].data()};
  const std::array tone = {0.5F, 0.2F, 0.7F};
  std::array<uint8_t, kScanRun> responses;
  kernels::ColourResponses(bands.data(), planes[3].data(), tone.data(), 20, kScanRun,
                           responses.data());
  for (int i = 0; i < kScanRun; ++i) {
    double exact = planes[3][i];
    for (int band = 0; band < 3; ++band) exact -= 20 * std::pow(planes[band][i] - tone[band], 2);
    ASSERT_NEAR(responses[i], std::clamp<double>(exact, 0, kMaxResponse), 0.501) << i;
  }
}

TEST_P(ScanKernels, TheBestSumAndItsLabelAreKept) {
  Random random(2);
  std::vector<uint8_t> responses(4 * kScanRun);
  std::ranges::generate(responses, [&] { return std::min(kMaxResponse, random.Below(40)); });
  std::vector<int16_t> best(kScanRun);
  std::vector<int16_t> labels(kScanRun);
  std::vector<int16_t> true_best = best;
  std::vector<int16_t> true_labels = labels;
  for (int16_t label = 1; label < 6; ++label) {
    const std::vector<int> offsets = random.Sample(kProbes, 3 * kScanRun);
    kernels::KeepBestSums(responses.data(), offsets.data(), kProbes, 3 * label, label, best.data(),
                          labels.data());
    for (int i = 0; i < kScanRun; ++i) {
      int sum = -3 * label;
      for (const int offset : offsets) sum += responses[offset + i];
      if (sum <= true_best[i]) continue;
      true_best[i] = sum;
      true_labels[i] = label;
    }
  }
  EXPECT_EQ(best, true_best);
  EXPECT_EQ(labels, true_labels);
}

Sketch SketchOf(int category, float angle_degrees = 30) {
  return MakeSketch(NormaliseScale(RenderedCutout(category, 0, {angle_degrees}), 64));
}

Sticker StickerOf(int category, int side, float angle_degrees = 30) {
  const Cutout cutout = RenderedCutout(category, 0, {angle_degrees});
  return {{.frame = {.rgb = cutout.rgb}, .region = {.mask = cutout.mask}}, side};
}

Overlay Over(const cv::Rect2f& box) {
  const float scale = std::max(box.width, box.height) / kSketchSide;
  return {(box.tl() + box.br()) / 2, {scale, 0, 0, scale}};
}

cv::Mat3b Clutter(int seed) { return ShapeClutter({640, 480}, Random(seed)); }

TEST(ViewTemplate, HasAnOutlineOnlyIfItWasTaughtWithAMask) {
  Cutout cutout = RenderedCutout(0);
  EXPECT_TRUE(ViewTemplate(MakeSketch(NormaliseScale(cutout, 64))).has_outline);
  cutout.mask.release();
  cutout.box = {10, 10, 37, 100};
  const ViewTemplate boxed(MakeSketch(NormaliseScale(cutout, 64)));
  EXPECT_FALSE(boxed.has_outline);
  EXPECT_NEAR(boxed.sides.aspectRatio(), 0.37, 0.02);
}

TEST(LookAlikes, RepeatsAreLeftOutAndTheRestJoinTheClosestGroup) {
  const std::vector<Sketch> looks = {SketchOf(0), SketchOf(0, 50), SketchOf(2)};
  std::vector<const Sketch*> sketches(50, &looks[2]);
  sketches.insert(sketches.end(), {&looks[0], &looks[1]});
  EXPECT_THAT(
      GroupLookAlikes(sketches, 2),
      UnorderedElementsAre(UnorderedElementsAre(&looks[0], &looks[1]), ElementsAre(&looks[2])));
}

TEST(Shortlist, BeginsWithTheRightViewInTheRightPlaceAtAnySize) {
  const std::vector<Sketch> looks = {SketchOf(0), SketchOf(1), SketchOf(2), SketchOf(3)};
  const Scanner scanner(std::vector{&looks[0], &looks[1], &looks[2], &looks[3]});
  int category = 0;
  for (const int side : {50, 87, 190, 400}) {
    cv::Mat3b frame = Clutter(side);
    const cv::Rect box = StickerOf(category, side).StickOn(frame, {201, 53});
    const std::vector<PyramidLevel> pyramid = MakePyramid(frame, 48);
    const std::vector<Lead> leads = Shortlist(pyramid, scanner.Scan(pyramid));
    ASSERT_FALSE(leads.empty());
    EXPECT_EQ(leads[0].sketch, &looks[category++]) << side;
    EXPECT_GT(BoxOverlap(leads[0].box, box), 0.8) << side;
  }
}

TEST(Align, MovesAViewOntoItsObject) {
  cv::Mat3b frame = Clutter(1);
  const cv::Rect box = StickerOf(0, 128).StickOn(frame, {300, 200});
  const std::vector<PyramidLevel> pyramid = MakePyramid(frame, 48);
  const ViewTemplate view(SketchOf(0));
  const Overlay start =
      Over({cv::Point2f(box.tl()) + cv::Point2f(3, -12), cv::Size2f(box.size()) * 1.1F});
  const Alignment rough = Align(pyramid, view, start, Effort::kRough);
  const Alignment fine = Align(pyramid, view, rough.overlay, Effort::kFine);
  EXPECT_LT(Align(pyramid, view, start, Effort::kNone).score, 0.5);
  EXPECT_GT(fine.score, 0.6);
  EXPECT_LT(cv::norm(fine.overlay.centre - Over(box).centre), 3);
}

TEST(CutOut, FollowsTheObjectWhereTheTaughtSilhouetteIsWrong) {
  double overlap = 0;
  double silhouette_overlap = 0;
  constexpr int kObjects = 8;
  const cv::Point shift(5, 4);
  for (int category = 0; category < kObjects; ++category) {
    cv::Mat3b frame = Clutter(category);
    const Sticker sticker = StickerOf(category, 140, 45);
    const cv::Rect box = sticker.StickOn(frame, {250, 150});
    const std::optional<Figure> figure =
        CutOut(frame, ViewTemplate(SketchOf(category)), Over(box + shift));
    ASSERT_TRUE(figure.has_value());
    const Cutout& cutout = figure->cutout;
    cv::Mat1b found = cv::Mat1b::zeros(frame.size());
    Resize(cutout.mask(cutout.box), figure->box.size()).copyTo(found(figure->box));
    cv::Mat1b silhouette = cv::Mat1b::zeros(frame.size());
    Resize(StickerOf(category, 140).mask, box.size()).copyTo(silhouette(box + shift));
    const auto share_of = [&](const cv::Mat1b& mask) {
      const double shared = cv::countNonZero(mask(box) & sticker.mask);
      return shared / (cv::countNonZero(mask) + cv::countNonZero(sticker.mask) - shared) / kObjects;
    };
    overlap += share_of(found);
    silhouette_overlap += share_of(silhouette);
  }
  EXPECT_GT(overlap, 0.85);
  EXPECT_GT(overlap, silhouette_overlap + 0.05);
}

// Searches for one view, with a judge that names it whatever it is shown.
class CredulousJudge : public testing::Test {
 protected:
  std::vector<Discovery> Search(const cv::Mat3b& frame, float confidence = 0.99F) {
    verdicts_ = 0;
    const auto judge = [&](const Cutout& /*cutout*/) {
      ++verdicts_;
      return Verdict{&sketch_, confidence};
    };
    return SearchClutter(frame, Scanner(std::vector{&sketch_}), judge, 0.9F);
  }

  const Sketch sketch_ = SketchOf(0);
  int verdicts_ = 0;
};

TEST_F(CredulousJudge, IsOverruledWhereTheFrameDoesNotBearItOut) {
  cv::Mat3b noise(480, 640);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  EXPECT_THAT(Search(noise), IsEmpty());
  const Sticker object = StickerOf(0, 100);
  EXPECT_THAT(Search(cv::Mat3b(480, 640, object.rgb(object.rgb.rows / 2, object.rgb.cols / 2))),
              IsEmpty());
  for (int seed = 0; seed < 4; ++seed) EXPECT_THAT(Search(Clutter(seed)), IsEmpty()) << seed;
  EXPECT_LT(verdicts_, 32);
}

TEST_F(CredulousJudge, ButAPerfectMatchDoesNotOverruleItsDoubt) {
  cv::Mat3b frame = Clutter(1);
  StickerOf(0, 100).StickOn(frame, {100, 100});
  EXPECT_EQ(Search(frame).size(), 1);
  EXPECT_THAT(Search(frame, 0.5F), IsEmpty());
}

TEST_F(CredulousJudge, FindsNothingInClutterOfAnyShape) {
  EXPECT_THAT(Search({}), IsEmpty());
  for (const cv::Size size :
       {cv::Size(1, 1), {13, 700}, {29, 15}, {31, 33}, {9000, 40}, {2, 200000}, {333, 217}}) {
    EXPECT_THAT(Search(Resize(Clutter(2), size)), IsEmpty()) << size;
  }
}

}  // namespace
}  // namespace whatsit
