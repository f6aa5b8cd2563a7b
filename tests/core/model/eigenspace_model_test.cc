#include "core/model/eigenspace_model.h"

#include <gmock/gmock.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/render/turntable.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using ::testing::Optional;
using ::testing::SizeIs;

constexpr int kObjects = 6;

Sighting Photograph(int kind, float angle_degrees) {
  return RenderOnTurntable(MakeSyntheticObject(1, kind, 0), {.angle_degrees = angle_degrees});
}

TrainingObject Ring(int kind, int view_count) {
  TrainingObject object{.id = std::to_string(kind)};
  for (int i = 0; i < view_count; ++i) {
    const float angle = 360.F * i / view_count;
    object.views.push_back(
        {std::to_string(i), {angle, 20}, [view = Photograph(kind, angle)] { return view; }});
  }
  return object;
}

std::shared_ptr<const Model> Fit(const TrainingSet& set) {
  return FitEigenspaceModel(set, {.method = Method::kEigenspace}, {}).value().model;
}

const Model& Taught() {
  static const std::shared_ptr<const Model> model = [] {
    TrainingSet set;
    for (int kind = 0; kind < kObjects; ++kind) set.push_back(Ring(kind, 36));
    return Fit(set);
  }();
  return *model;
}

std::vector<Chunk> OwnChunks(const Model& model) {
  std::vector<Chunk> chunks = model.ToChunks();
  chunks.erase(chunks.begin());
  return chunks;
}

TEST(EigenspaceModel, NamesNewViewsAndFindsTheirAngles) {
  std::vector<float> errors;
  int named = 0;
  for (int kind = 0; kind < kObjects; ++kind) {
    for (const float angle : {15, 104, 196, 355}) {
      ASSERT_OK_AND_ASSIGN(const Recognition result,
                           Taught().Recognize(Photograph(kind, angle), {}));
      const Candidate& first = result.candidates.front();
      EXPECT_EQ(first.object_id, std::to_string(kind));
      EXPECT_THAT(first.elevation_degrees, Optional(20));
      errors.push_back(DegreesBetween(first.pose->angle_degrees, angle));
      named += result.instance_known && result.category_known && result.angle_known;
    }
  }
  std::ranges::sort(errors);
  EXPECT_LE(errors[errors.size() / 2], 1);
  EXPECT_GE(named, 18);
}

TEST(EigenspaceModel, StrangersAreUnknownButHaveCandidates) {
  const Sighting black{.frame = {.rgb = cv::Mat3b(64, 64, cv::Vec3b())}};
  for (const Sighting& stranger : {Photograph(7, 0), Photograph(8, 50), Photograph(9, 99), black}) {
    ASSERT_OK_AND_ASSIGN(const Recognition result, Taught().Recognize(stranger, {}));
    EXPECT_FALSE(result.instance_known || result.category_known || result.angle_known);
    EXPECT_THAT(result.candidates, SizeIs(3));
  }
}

TEST(EigenspaceModel, BandsThatShowDifferentAnglesGiveNoAngle) {
  Sighting mixed = Photograph(0, 40);
  cv::mixChannels(Photograph(0, 60).frame.rgb, mixed.frame.rgb, {2, 2});
  ASSERT_OK_AND_ASSIGN(const Recognition result, Taught().Recognize(mixed, {.min_confidence = 0}));
  EXPECT_TRUE(result.instance_known);
  EXPECT_FALSE(result.angle_known);
}

TEST(EigenspaceModel, TheAnswerDoesNotDependOnTheNumberOfCandidates) {
  const Sighting stranger = Photograph(8, 50);
  ASSERT_OK_AND_ASSIGN(const Recognition one, Taught().Recognize(stranger, {.max_candidates = 1}));
  ASSERT_OK_AND_ASSIGN(const Recognition all, Taught().Recognize(stranger, {.max_candidates = 99}));
  ASSERT_THAT(one.candidates, SizeIs(1));
  ASSERT_THAT(all.candidates, SizeIs(kObjects));
  EXPECT_EQ(one.candidates[0].object_id, all.candidates[0].object_id);
  EXPECT_EQ(one.candidates[0].confidence, all.candidates[0].confidence);
  EXPECT_TRUE(std::ranges::is_sorted(all.candidates, std::greater(), &Candidate::confidence));
}

TEST(EigenspaceModel, IdenticalObjectsAreNotNamed) {
  TrainingSet twins = {Ring(0, 12), Ring(0, 12)};
  twins[1].id = "twin";
  ASSERT_OK_AND_ASSIGN(const Recognition result, Fit(twins)->Recognize(Photograph(0, 30), {}));
  EXPECT_NEAR(result.candidates[0].confidence, 0.5, 0.2);
}

TEST(EigenspaceModel, OneViewWithoutAnAngleIsADatabase) {
  TrainingSet set = {Ring(0, 1)};
  set[0].views[0].viewpoint = {};
  ASSERT_OK_AND_ASSIGN(const auto model, LoadEigenspaceModel(OwnChunks(*Fit(set))));
  ASSERT_OK_AND_ASSIGN(const Recognition same, model->Recognize(Photograph(0, 0), {}));
  EXPECT_TRUE(same.instance_known);
  EXPECT_FALSE(same.angle_known || same.candidates[0].pose || same.candidates[0].elevation_degrees);
  ASSERT_OK_AND_ASSIGN(const Recognition other, model->Recognize(Photograph(1, 0), {}));
  EXPECT_FALSE(other.instance_known);
}

TEST(EigenspaceModel, ALoadedModelGivesTheSameAnswers) {
  ASSERT_OK_AND_ASSIGN(const auto loaded, LoadEigenspaceModel(OwnChunks(Taught())));
  ASSERT_OK_AND_ASSIGN(const Recognition before, Taught().Recognize(Photograph(2, 123), {}));
  ASSERT_OK_AND_ASSIGN(const Recognition after, loaded->Recognize(Photograph(2, 123), {}));
  EXPECT_EQ(after.candidates[0].view_id, "12");
  EXPECT_EQ(after.candidates[0].confidence, before.candidates[0].confidence);
  EXPECT_EQ(after.candidates[0].pose->angle_degrees, before.candidates[0].pose->angle_degrees);
}

TEST(EigenspaceModel, RefusesChunksThatMakeNoModel) {
  const std::vector<Chunk> chunks = OwnChunks(*Fit({Ring(0, 2)}));
  const Chunk empty = Chunk::Of("");
  const auto load = [](const std::vector<Chunk>& parts) { return LoadEigenspaceModel(parts); };
  EXPECT_THAT(load({chunks[0]}), FailsWith(absl::StatusCode::kDataLoss, "no objects"));
  EXPECT_THAT(load({empty, chunks[1]}), FailsWith(absl::StatusCode::kDataLoss, "colour band"));
  EXPECT_THAT(load({chunks[0], empty}), FailsWith(absl::StatusCode::kDataLoss, "inconsistent"));
}

TEST(EigenspaceModel, DoesNotDependOnTheNumberOfThreads) {
  const TrainingSet set = {Ring(0, 60), Ring(1, 60)};
  const auto checksum = [&] { return Fit(set)->ToChunks().front().checksum; };
  EXPECT_EQ(tbb::task_arena(1).execute(checksum), tbb::task_arena().execute(checksum));
}

TEST(EigenspaceModel, ReportsProgressAndStopsWhenAskedOrWhenAViewFails) {
  TrainingSet set = {Ring(0, 4)};
  std::vector<double> fractions;
  ASSERT_OK(FitEigenspaceModel(set, {}, [&](const FitProgress& progress) {
    fractions.push_back(progress.fraction);
    return true;
  }));
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);
  EXPECT_THAT(FitEigenspaceModel(set, {}, [](const FitProgress&) { return false; }),
              FailsWith(absl::StatusCode::kCancelled, "cancelled"));
  set[0].views[2].load = [] { return absl::NotFoundError("gone"); };
  EXPECT_THAT(FitEigenspaceModel(set, {}, {}), FailsWith(absl::StatusCode::kNotFound, "gone"));
}

}  // namespace
}  // namespace whatsit
