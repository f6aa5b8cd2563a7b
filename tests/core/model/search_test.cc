#include <gmock/gmock.h>

#include <opencv2/core.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/model/load.h"
#include "core/model/update.h"
#include "tests/core/model/studio.h"
#include "tests/support/collage.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// Half way between two taught views.
constexpr float kAngleDegrees = 45;

struct Shelf {
  explicit Shelf(const std::vector<int>& objects, int seed = 1)
      : frame{ShapeClutter({640, 480}, Random(seed))} {
    for (int i = 0; i < std::ssize(objects); ++i) {
      const Sticker& sticker =
          stickers.emplace_back(Photograph(objects[i], kAngleDegrees), 80 + 30 * i);
      boxes.push_back(sticker.StickOn(frame.rgb, {20 + 150 * i, 40 + 190 * (i % 2)}));
    }
  }

  Frame frame;
  std::vector<Sticker> stickers;
  std::vector<cv::Rect> boxes;
};

std::vector<std::string> NamesIn(const Frame& frame, const Model& model = *Studio().model) {
  const std::vector<Recognition> found = model.Search(frame, {}).value();
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const Recognition& one : found) names.push_back(one.candidates.front().object_id);
  return names;
}

double ShareInCommon(const cv::Rect& a, const cv::Rect& b) {
  return static_cast<double>((a & b).area()) / (a | b).area();
}

TEST(ClutterSearch, NamesOutlinesAndTurnsEachTaughtObject) {
  const Shelf shelf({0, 2, 4, 6});
  ASSERT_OK_AND_ASSIGN(const std::vector<Recognition> found,
                       Studio().model->Search(shelf.frame, {}));
  ASSERT_EQ(found.size(), 4);
  float surest = 1;
  for (const Recognition& one : found) {
    const Candidate& first = one.candidates.front();
    const int place = std::stoi(first.object_id) / 2;
    EXPECT_EQ(first.object_id, std::to_string(2 * place));
    EXPECT_TRUE(one.instance_known && one.category_known);
    EXPECT_GE(first.confidence, 0.9F);
    EXPECT_LE(first.confidence, std::exchange(surest, first.confidence));
    EXPECT_LE(first.confidence + one.candidates[1].confidence + one.candidates[2].confidence,
              1.0001F);
    EXPECT_GT(ShareInCommon(one.box, shelf.boxes[place]), 0.8) << place;
    const cv::Mat1b& truth = shelf.stickers[place].mask;
    EXPECT_GT(cv::countNonZero(one.mask(shelf.boxes[place]) & truth),
              0.8 * std::max(cv::countNonZero(truth), cv::countNonZero(one.mask)))
        << place;
    if (one.angle_known) {
      EXPECT_NEAR(first.pose->angle_degrees, kAngleDegrees, 15) << place;
    }
  }
}

TEST(ClutterSearch, GivesEachCopyOfAnObjectOnce) {
  EXPECT_THAT(NamesIn(Shelf({2, 2, 2}).frame), ElementsAre("2", "2", "2"));
}

TEST(ClutterSearch, FindsNothingAmongStrangers) {
  for (int seed = 0; seed < 5; ++seed) {
    const int first = kStudioObjects + 8 * seed;
    EXPECT_THAT(NamesIn(Shelf({first, first + 2, first + 4, first + 6}, seed).frame), IsEmpty())
        << seed;
  }
}

TEST(ClutterSearch, AnswersInThePixelsOfAFrameOfAnySize) {
  for (const cv::Size size : {cv::Size(320, 240), {1920, 1080}, {900, 2000}}) {
    Frame frame{ShapeClutter(size, Random(3))};
    const cv::Rect box = Sticker(Photograph(2, kAngleDegrees), size.width / 5)
                             .StickOn(frame.rgb, {size.width / 2, size.height / 2});
    ASSERT_OK_AND_ASSIGN(const std::vector<Recognition> found, Studio().model->Search(frame, {}));
    ASSERT_EQ(found.size(), 1) << size;
    EXPECT_GT(ShareInCommon(found[0].box, box), 0.8) << size;
    EXPECT_EQ(found[0].mask.size(), size);
  }
}

TEST(ClutterSearch, FollowsWhatIsForgottenAndLearned) {
  const Shelf shelf({2, 4, kStudioObjects});
  const Model& parent = *Studio().model;
  EXPECT_THAT(NamesIn(shelf.frame), UnorderedElementsAre("2", "4"));
  EXPECT_THAT(NamesIn(shelf.frame, *parent.Without({"4", "5"})), ElementsAre("2"));
  ASSERT_OK_AND_ASSIGN(const FittedModel updated,
                       UpdateModel(parent, TurnedSet(kStudioObjects + 1), {}));
  EXPECT_THAT(NamesIn(shelf.frame, *updated.model),
              UnorderedElementsAre("2", "4", std::to_string(kStudioObjects)));
}

TEST(ClutterSearch, ALoadedModelAnswersAlikeOnEveryThread) {
  const Shelf shelf({0, 2, 4});
  ASSERT_OK_AND_ASSIGN(const auto loaded, LoadModel(Studio().model->ToChunks()));
  const std::vector<std::string> names = NamesIn(shelf.frame);
  ASSERT_EQ(names.size(), 3);
  EXPECT_THAT(ParallelMap(4, [&](int) { return NamesIn(shelf.frame, *loaded); }),
              testing::Each(names));
}

}  // namespace
}  // namespace whatsit
