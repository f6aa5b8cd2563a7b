#include <gmock/gmock.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/model/load.h"
#include "core/model/stored.h"
#include "tests/core/model/studio.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using ::absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::SizeIs;

constexpr float kNewAngles[] = {13, 104, 196, 347};

Recognition Ask(const Sighting& sighting, const RecognizeOptions& options = {}) {
  return Studio().model->Recognize(sighting, options).value();
}

TEST(TreeModel, NamesNewViewsAndFindsTheirAnglesBetweenTheTaughtOnes) {
  std::vector<float> errors;
  int named = 0;
  for (int object = 0; object < kStudioObjects; ++object) {
    for (const float angle : kNewAngles) {
      const Recognition result = Ask(Photograph(object, angle));
      EXPECT_EQ(result.candidates[0].object_id, std::to_string(object));
      named += result.instance_known;
      errors.push_back(DegreesBetween(result.candidates[0].pose->angle_degrees, angle));
    }
  }
  EXPECT_GE(named, 30);
  std::ranges::sort(errors);
  // The nearest taught angle is 13 degrees or more away.
  EXPECT_LT(errors[errors.size() / 2], 3);
}

TEST(TreeModel, FindsObjectsTaughtWithMasksOnOtherBackdropsWithout) {
  for (int object = 0; object < kStudioObjects; ++object) {
    const Recognition result = Ask(WithoutMask(Photograph(object, 104, {40, 170, 90})));
    EXPECT_EQ(result.candidates[0].object_id, std::to_string(object));
    EXPECT_EQ(result.box, cv::Rect(0, 0, 128, 128));
  }
}

TEST(TreeModel, NamesNeitherStrangersNorBlankFramesNorNoise) {
  std::vector<Sighting> pictures;
  for (int object = kStudioObjects; object < 40; ++object)
    pictures.push_back(Photograph(object, 50));
  for (const int level : {0, 24, 128, 255})
    pictures.push_back({{cv::Mat3b(96, 128, cv::Vec3b::all(level))}});
  cv::Mat3b noise(128, 128);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  pictures.push_back({{noise}});
  for (size_t i = 0; i < pictures.size(); ++i) {
    const Recognition result = Ask(pictures[i]);
    EXPECT_FALSE(result.instance_known) << i;
    EXPECT_FALSE(result.angle_known) << i;
    EXPECT_FALSE(result.category_known && i >= 32) << i;
    EXPECT_THAT(result.candidates, SizeIs(3));
  }
}

TEST(TreeModel, ARequestSetsItsOwnMinimumConfidence) {
  const Sighting stranger = Photograph(20, 50);
  EXPECT_TRUE(Ask(stranger, {.min_confidence = 0}).instance_known);
  const Sighting known = Photograph(0, 13);
  const float confidence = Ask(known).candidates[0].confidence;
  EXPECT_TRUE(Ask(known, {.min_confidence = confidence}).instance_known);
  EXPECT_FALSE(Ask(known, {.min_confidence = std::nextafter(confidence, 2.F)}).instance_known);
}

TEST(TreeModel, CandidatesAreDistinctFallInConfidenceAndLeaveTheAnswerAlone) {
  for (const int object : {0, 5, 20, 31}) {
    const Sighting picture = Photograph(object, 77);
    const Recognition all = Ask(picture, {.max_candidates = 100});
    std::set<std::string> ids;
    float total = 0;
    for (const Candidate& candidate : all.candidates) {
      ids.insert(candidate.object_id);
      total += candidate.confidence;
    }
    EXPECT_THAT(ids, SizeIs(kStudioObjects));
    EXPECT_THAT(all.candidates, SizeIs(kStudioObjects));
    EXPECT_LE(total, 1.0001);
    EXPECT_TRUE(std::ranges::is_sorted(all.candidates, std::greater(), &Candidate::confidence));
    EXPECT_GE(all.category_confidence, all.candidates[0].confidence);

    const Recognition one = Ask(picture, {.max_candidates = 1});
    ASSERT_THAT(one.candidates, SizeIs(1));
    EXPECT_EQ(one.candidates[0].object_id, all.candidates[0].object_id);
    EXPECT_EQ(one.candidates[0].confidence, all.candidates[0].confidence);
  }
}

TEST(TreeModel, GivesThePathDownAllFourLevelsAndTheBestView) {
  using Level = PathStep::Level;
  const Recognition result = Ask(Photograph(0, 90));
  const auto at = [](Level level) { return Field(&PathStep::level, level); };
  EXPECT_THAT(result.path, ElementsAre(at(Level::kCategory), at(Level::kInstance), at(Level::kView),
                                       at(Level::kPose)));
  EXPECT_EQ(result.candidates[0].view_id, "90");
  EXPECT_EQ(result.candidates[0].elevation_degrees, 20);
}

TEST(TreeModel, TheSameSeedGivesTheSameModelOnAnyNumberOfThreadsAndReportsProgress) {
  std::vector<FitProgress> events;
  const auto fitted = tbb::task_arena(1).execute([&] {
    return FitModel(TurnedSet(kStudioObjects), {}, [&](const FitProgress& event) {
      events.push_back(event);
      return true;
    });
  });
  ASSERT_OK(fitted);
  EXPECT_EQ(Checksums(*fitted->model), Checksums(*Studio().model));
  EXPECT_TRUE(std::ranges::is_sorted(events, {}, &FitProgress::fraction));
  EXPECT_NEAR(events.back().fraction, 1, 1e-9);
  EXPECT_GT(events.back().iteration, 0);
  // Zero weights have an objective of 3.
  EXPECT_LT(events.back().objective.value(), 1.5);
  EXPECT_GT(events.back().validation_accuracy.value(), 0.8);
}

TEST(TreeModel, OneViewOfOneObjectWithNoLabelsIsADatabase) {
  const TrainingSet set = {
      {.id = "only", .views = {{.load = [] { return WithoutMask(Photograph(2, 30)); }}}}};
  ASSERT_OK_AND_ASSIGN(const FittedModel fitted, FitModel(set, {.seed = 7}));
  ASSERT_OK_AND_ASSIGN(const Recognition same,
                       fitted.model->Recognize(WithoutMask(Photograph(2, 33)), {}));
  EXPECT_TRUE(same.instance_known);
  EXPECT_FALSE(same.angle_known);
  EXPECT_FALSE(same.candidates[0].pose);
  EXPECT_THAT(same.path, SizeIs(2));
  for (int other = 4; other < 24; ++other) {
    EXPECT_FALSE(fitted.model->Recognize(Photograph(other, 30), {})->instance_known) << other;
  }
  ASSERT_THAT(fitted.advice, SizeIs(1));
  EXPECT_EQ(std::get<FewViews>(fitted.advice[0].problem).view_count, 1);
}

TEST(TreeModel, NamesManyObjectsThatHaveOneViewEach) {
  constexpr int kCount = 60;
  TrainingSet set;
  for (int object = 0; object < kCount; ++object) set.push_back(Turned(2 * object, 1));
  ASSERT_OK_AND_ASSIGN(const FittedModel fitted, FitModel(set, {}));
  int named = 0;
  for (int object = 0; object < kCount; ++object) {
    const Recognition result = fitted.model->Recognize(Photograph(2 * object, 4), {}).value();
    named += result.instance_known && result.candidates[0].object_id == set[object].id;
  }
  EXPECT_GE(named, 0.85 * kCount);
}

TEST(TreeModel, LaisMethodSeesNoColourAndAnswersWithALeafsAngle) {
  ASSERT_OK_AND_ASSIGN(const FittedModel fitted,
                       FitModel(TurnedSet(4), {.method = Method::kLai, .iterations = 250}));
  EXPECT_EQ(fitted.summary.iteration, 250);
  for (int object = 0; object < 4; ++object) {
    Sighting picture = Photograph(object, 64);
    ASSERT_OK_AND_ASSIGN(const Recognition plain, fitted.model->Recognize(picture, {}));
    EXPECT_EQ(plain.candidates[0].object_id, std::to_string(object));
    EXPECT_EQ(std::fmod(plain.candidates[0].pose->angle_degrees, 30), 0);

    for (cv::Vec3b& pixel : picture.frame.rgb) std::swap(pixel[0], pixel[2]);
    EXPECT_EQ(fitted.model->Recognize(picture, {})->candidates[0].confidence,
              plain.candidates[0].confidence);
  }
}

TEST(TreeModel, RefusesBadSetsAndOptionsAndPassesOnFailures) {
  const auto invalid = [](const char* words) {
    return FailsWith(StatusCode::kInvalidArgument, words);
  };
  EXPECT_THAT(FitModel({}, {}), invalid("no objects"));
  EXPECT_THAT(FitModel({Turned(0), Turned(0)}, {}), invalid("twice"));
  EXPECT_THAT(FitModel({{.id = "bare"}}, {}), invalid("no views"));
  EXPECT_THAT(FitModel(TurnedSet(1), {.lambda = 0}), invalid("lambda"));
  EXPECT_THAT(FitModel(TurnedSet(1), {.iterations = 0}), invalid("iterations"));
  EXPECT_THAT(FitModel(TurnedSet(1), {.method = Method::kEigenspace, .greedy = true}),
              invalid("greedy"));

  TrainingSet set = TurnedSet(1);
  set[0].views[3].load = [] { return absl::NotFoundError("gone"); };
  EXPECT_THAT(FitModel(set, {}), FailsWith(StatusCode::kNotFound, "gone"));
  EXPECT_THAT(FitModel(TurnedSet(1), {}, [](const FitProgress&) { return false; }),
              FailsWith(StatusCode::kCancelled, "cancelled"));
}

TEST(StoredTreeModel, GivesExactlyTheSameAnswers) {
  ASSERT_OK_AND_ASSIGN(const auto loaded, LoadModel(Studio().model->ToChunks()));
  EXPECT_EQ(Checksums(*loaded), Checksums(*Studio().model));
  for (const int object : {0, 3, 20}) {
    const Recognition before = Ask(Photograph(object, 13));
    ASSERT_OK_AND_ASSIGN(const Recognition after, loaded->Recognize(Photograph(object, 13), {}));
    EXPECT_EQ(after.category_confidence, before.category_confidence);
    EXPECT_EQ(after.candidates[0].confidence, before.candidates[0].confidence);
    EXPECT_EQ(after.candidates[0].pose->angle_degrees, before.candidates[0].pose->angle_degrees);
  }
}

TEST(StoredTreeModel, IsRefusedIfDamagedRearrangedOrNewer) {
  const std::vector<Chunk> whole = Studio().model->ToChunks();
  for (size_t i = 0; i < whole.size(); ++i) {
    std::vector<Chunk> chunks = whole;
    chunks[i].bytes[chunks[i].bytes.size() / 2] ^= 1;
    EXPECT_THAT(LoadModel(chunks), FailsWith(StatusCode::kDataLoss, "checksum")) << i;
  }
  EXPECT_THAT(LoadModel(std::span(whole).first(whole.size() - 1)),
              FailsWith(StatusCode::kDataLoss, "chunks"));
  // With a header to match, so that only the parts themselves can tell.
  for (size_t i = 1; i < whole.size(); ++i) {
    std::vector<Chunk> chunks(whole.begin() + 1, whole.end());
    chunks.erase(chunks.begin() + i - 1);
    EXPECT_THAT(LoadModel(WithHeader(stored::Header::KIND_TREE, chunks)),
                FailsWith(StatusCode::kDataLoss, ""))
        << i;
  }
  ASSERT_OK_AND_ASSIGN(auto header, FromChunk<stored::Header>(whole[0]));
  header.set_format_version(header.format_version() + 1);
  std::vector<Chunk> newer = whole;
  newer[0] = ToChunk(header);
  EXPECT_THAT(LoadModel(newer), FailsWith(StatusCode::kFailedPrecondition, "upgrade"));
}

}  // namespace
}  // namespace whatsit
