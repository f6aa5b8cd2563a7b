#include "core/model/update.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/model/load.h"
#include "tests/core/model/studio.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

// The studio's objects, as a caller lists those that have not changed.
TrainingSet Unchanged() {
  TrainingSet set = TurnedSet(kStudioObjects);
  for (TrainingObject& object : set) object.views.clear();
  return set;
}

TrainingSet With(std::vector<TrainingObject> more) {
  TrainingSet set = Unchanged();
  set.insert(set.end(), more.begin(), more.end());
  return set;
}

FittedModel Update(const TrainingSet& set) { return UpdateModel(*Studio().model, set, {}).value(); }

// The name in the answer, or nothing.
std::string Name(const Model& model, int object, float angle_degrees = 104) {
  const Recognition result = model.Recognize(Photograph(object, angle_degrees), {}).value();
  return result.instance_known ? result.candidates[0].object_id : "";
}

int ChunksWithBytes(const std::vector<Chunk>& chunks) {
  return std::ranges::count_if(chunks, [](const Chunk& chunk) { return !chunk.bytes.empty(); });
}

TEST(UpdateModel, LearnsANewCategoryAndForgetsNothing) {
  EXPECT_EQ(Name(*Studio().model, 12), "");
  const FittedModel updated = Update(With({Turned(12), Turned(13)}));
  for (const int object : {12, 13})
    EXPECT_EQ(Name(*updated.model, object, 95), std::to_string(object));
  for (int object = 0; object < kStudioObjects; ++object) {
    EXPECT_EQ(Name(*updated.model, object, 95), std::to_string(object));
  }
  EXPECT_EQ(Name(*Studio().model, 12), "");
}

TEST(UpdateModel, TheSameThresholdServesAfterAnUpdateAndAfterARefit) {
  const TrainingSet set = TurnedSet(kStudioObjects + 4);
  for (const auto& fitted : {UpdateModel(*Studio().model, set, {}), FitModel(set, {.seed = 5})}) {
    const auto named = [&](int first, int count) {
      int sum = 0;
      for (int object = first; object < first + count; ++object) {
        for (const float angle : {50.F, 200.F})
          sum += fitted->model->Recognize(Photograph(object, angle), {})->instance_known;
      }
      return sum;
    };
    EXPECT_GE(named(0, set.size()), 22);
    EXPECT_EQ(named(set.size(), 20), 0);
  }
}

TEST(UpdateModel, TeachesTheTreeItselfTheNewObject) {
  ASSERT_OK_AND_ASSIGN(const FittedModel greedy,
                       UpdateModel(*Studio().model, With({Turned(12)}), {.greedy = true}));
  for (const int object : {0, 1, 6, 12}) {
    EXPECT_EQ(greedy.model->Recognize(Photograph(object, 95), {})->candidates[0].object_id,
              std::to_string(object));
  }
}

TEST(UpdateModel, SharesAllButTheTrunkAndTheChangedObjects) {
  const FittedModel updated = Update(With({Turned(12)}));
  const std::vector<std::string> before = Checksums(*Studio().model);
  std::vector<std::string> fresh = Checksums(*updated.model);
  std::erase_if(
      fresh, [&](const std::string& checksum) { return std::ranges::count(before, checksum) > 0; });
  EXPECT_THAT(fresh, SizeIs(3));  // With the header.
  EXPECT_EQ(ChunksWithBytes(updated.model->ToChunks(Studio().model.get())),
            ChunksWithBytes(updated.model->ToChunks()) - kStudioObjects);

  ASSERT_OK_AND_ASSIGN(const auto loaded,
                       LoadModel(updated.model->ToChunks(), Studio().model.get()));
  EXPECT_EQ(Checksums(*loaded), Checksums(*updated.model));
}

TEST(UpdateModel, LoadsOnlyNewViewsAndTakesNewAngles) {
  TrainingSet set = Unchanged();
  set[0] = Turned(0, 2 * kStudioViews);
  for (size_t view = 0; view < set[0].views.size(); view += 2)
    set[0].views[view].load = [] { return absl::InternalError("the parent has this view"); };
  ASSERT_OK_AND_ASSIGN(const FittedModel denser, UpdateModel(*Studio().model, set, {}));
  set[0] = Turned(0, 2 * kStudioViews);
  for (TrainingView& view : set[0].views)
    view.viewpoint.angle_degrees = WrapDegrees(*view.viewpoint.angle_degrees + 100);
  ASSERT_OK_AND_ASSIGN(const FittedModel updated, UpdateModel(*denser.model, set, {}));
  ASSERT_OK_AND_ASSIGN(const Recognition result, updated.model->Recognize(Photograph(0, 75), {}));
  EXPECT_EQ(result.candidates[0].view_id, "75");
  EXPECT_NEAR(result.candidates[0].pose->angle_degrees, 175, 2);
}

TEST(UpdateModel, DropsDeletedObjectsAndViews) {
  TrainingSet set = Unchanged();
  set[0] = Turned(0, 4);
  set.resize(kStudioObjects - 2);
  const FittedModel updated = Update(set);
  EXPECT_THAT(updated.model->ObjectIds(), SizeIs(kStudioObjects - 2));
  EXPECT_EQ(Name(*updated.model, kStudioObjects - 1), "");
  EXPECT_EQ(Name(*updated.model, 2, 95), "2");
  EXPECT_NE(updated.model->Recognize(Photograph(0, 30), {})->candidates[0].view_id, "30");
}

TEST(UpdateModel, AdvisesOnTwinsFewViewsAndGaps) {
  TrainingObject twin = Turned(2);
  twin.id = "twin";
  TrainingObject front = Turned(14);
  front.views.resize(5);
  const std::vector<Advice> advice = Update(With({twin, front})).advice;
  ASSERT_THAT(advice, SizeIs(3));
  EXPECT_EQ(advice[0].object_id, "twin");
  EXPECT_EQ(std::get<Confusion>(advice[0].problem).other_object_id, "2");
  EXPECT_EQ(std::get<FewViews>(advice[1].problem).view_count, 5);
  EXPECT_EQ(std::get<AngleGap>(advice[2].problem).from_degrees, 120);
  EXPECT_EQ(std::get<AngleGap>(advice[2].problem).to_degrees, 0);
  EXPECT_THAT(Update(With({Turned(12)})).advice, IsEmpty());
}

TEST(UpdateModel, NamesNeitherOfTwins) {
  TrainingObject twin = Turned(2);
  twin.id = "twin";
  ASSERT_OK_AND_ASSIGN(const Recognition result,
                       Update(With({twin})).model->Recognize(Photograph(2, 90), {}));
  EXPECT_FALSE(result.instance_known);
  EXPECT_LT(result.candidates[0].confidence, 0.7);
}

TEST(UpdateModel, RefusesAnotherMethodAndANewObjectWithNoViews) {
  EXPECT_THAT(UpdateModel(*Studio().model, Unchanged(), {.method = Method::kLai}),
              FailsWith(absl::StatusCode::kFailedPrecondition, "train in full"));
  EXPECT_THAT(UpdateModel(*Studio().model, With({{.id = "bare"}}), {}),
              FailsWith(absl::StatusCode::kInvalidArgument, "no views"));
}

TEST(PlanUpdate, AsksForARefitAsGrowthAddsUp) {
  const Model& parent = *Studio().model;
  EXPECT_EQ(PlanUpdate(parent, With({Turned(12), Turned(13)}), {}), UpdatePlan::kWarm);
  EXPECT_EQ(PlanUpdate(parent, TurnedSet(2 * kStudioObjects), {}), UpdatePlan::kRefit);
  EXPECT_EQ(PlanUpdate(parent, Unchanged(), {.method = Method::kLai}), UpdatePlan::kRefit);

  TrainingSet reshuffled = Unchanged();
  reshuffled.pop_back();
  reshuffled[0].category = reshuffled[2].category = "moved";
  EXPECT_EQ(PlanUpdate(parent, reshuffled, {}), UpdatePlan::kWarmThenRefit);

  const FittedModel grown = Update(With({Turned(12), Turned(13)}));
  ASSERT_OK_AND_ASSIGN(const auto restarted, LoadModel(grown.model->ToChunks()));
  EXPECT_EQ(PlanUpdate(*restarted, With({Turned(12), Turned(13), Turned(14)}), {}),
            UpdatePlan::kWarmThenRefit);
}

TEST(Without, ForgetsObjectsAtOnceAlsoACategorysLast) {
  const auto rest = Studio().model->Without({"0", "1", "4", "absent"});
  EXPECT_THAT(rest->ObjectIds(), SizeIs(kStudioObjects - 3));
  EXPECT_THAT(rest->ObjectIds(), Not(Contains("4")));
  EXPECT_THAT(rest->Recognize(Photograph(0, 90), {.max_candidates = 100})->candidates,
              SizeIs(kStudioObjects - 3));
  EXPECT_EQ(Name(*rest, 0), "");
  EXPECT_EQ(Name(*rest, 5, 95), "5");
  EXPECT_OK(LoadModel(rest->ToChunks()));
  EXPECT_EQ(rest->Without({"2", "3", "5", "6", "7"}), nullptr);
}

}  // namespace
}  // namespace whatsit
