#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "core/model/load.h"
#include "core/model/update.h"
#include "core/render/synthetic_object.h"
#include "tests/core/model/studio.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

// All give the same colour picture.
enum Twin { kReal, kLarger, kPoster, kWithoutDepth };

Sighting TwinOf(int object, Twin twin, float angle_degrees) {
  Sighting sighting = Photograph(object, angle_degrees);
  cv::Mat1f& depth = sighting.frame.depth_metres;
  if (twin == kLarger) depth *= 1.3;
  if (twin == kPoster) depth.setTo(cv::mean(depth, depth > 0), depth > 0);
  if (twin == kWithoutDepth) depth.release();
  return sighting;
}

std::string Id(int object, Twin twin) { return std::to_string(10 * object + twin); }

// Every third view has no depth.
TrainingObject Taught(int object, Twin twin) {
  TrainingObject ring = Turned(object);
  ring.id = Id(object, twin);
  for (int view = 0; view < kStudioViews; ++view) {
    ring.views[view].load = [=, angle = *ring.views[view].viewpoint.angle_degrees] {
      return TwinOf(object, view % 3 == 2 ? kWithoutDepth : twin, angle);
    };
  }
  return ring;
}

TrainingSet TwinSet() {
  return {Taught(0, kReal),   Taught(0, kLarger), Taught(0, kPoster),       Taught(2, kReal),
          Taught(2, kLarger), Taught(2, kPoster), Taught(4, kWithoutDepth), Taught(6, kReal)};
}

const Model& Twins() {
  static const FittedModel fitted = FitModel(TwinSet(), {}).value();
  return *fitted.model;
}

// Empty for a stranger.
std::string NameOf(const Model& model, const Sighting& sighting) {
  const Recognition result = model.Recognize(sighting, {}).value();
  return result.instance_known ? result.candidates[0].object_id : "";
}

TEST(Depth, TellsApartObjectsThatDifferOnlyInSizeOrShape) {
  ASSERT_OK_AND_ASSIGN(const auto loaded, LoadModel(Twins().ToChunks()));
  for (const int object : {0, 2}) {
    for (const Twin twin : {kReal, kLarger, kPoster}) {
      // From the front, a box is as flat as its poster.
      for (const float angle : {47.F, 133.F, 226.F})
        EXPECT_EQ(NameOf(*loaded, TwinOf(object, twin, angle)), Id(object, twin)) << angle;
    }
    EXPECT_EQ(NameOf(*loaded, TwinOf(object, kWithoutDepth, 13)), "");
  }
}

TEST(Depth, IsNeededNeitherInViewsNorInQueries) {
  EXPECT_EQ(NameOf(Twins(), TwinOf(4, kReal, 104)), Id(4, kWithoutDepth));
  EXPECT_EQ(NameOf(*Studio().model, TwinOf(6, kWithoutDepth, 104)), "6");
  EXPECT_EQ(Twins().Recognize(TwinOf(6, kWithoutDepth, 104), {})->candidates[0].object_id,
            Id(6, kReal));
}

TEST(Depth, ACopyOfAnotherSizeIsAStrangerUnlessTheCameraIsUnknown) {
  Sighting larger = TwinOf(6, kLarger, 104);
  EXPECT_EQ(NameOf(*Studio().model, larger), "");
  larger.frame.camera.reset();
  EXPECT_EQ(Studio().model->Recognize(larger, {})->candidates[0].object_id, "6");
}

TEST(Depth, GivesTheExtentOfTheWholeObject) {
  ASSERT_OK_AND_ASSIGN(const auto loaded, LoadModel(Twins().ToChunks()));
  const cv::Vec3f truth = MakeSyntheticObject(1, 3, 0).extent_metres;
  const Candidate taught = loaded->Recognize(TwinOf(6, kWithoutDepth, 104), {})->candidates[0];
  const cv::Vec3f extent = taught.extent_metres.value();
  for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(extent[axis], truth[axis], 0.15 * truth[axis]);
  EXPECT_FALSE(loaded->Recognize(TwinOf(4, kReal, 104), {})->candidates[0].extent_metres);
}

TEST(Depth, SurvivesAWarmUpdateOfItsObject) {
  TrainingSet set = TwinSet();
  set[1].views.pop_back();
  set.push_back(Taught(6, kLarger));
  ASSERT_OK_AND_ASSIGN(const FittedModel updated, UpdateModel(Twins(), set, {}));
  EXPECT_EQ(NameOf(*updated.model, TwinOf(0, kLarger, 104)), Id(0, kLarger));
  EXPECT_EQ(NameOf(*updated.model, TwinOf(6, kLarger, 104)), Id(6, kLarger));
  EXPECT_EQ(NameOf(*updated.model, TwinOf(6, kReal, 104)), Id(6, kReal));
}

}  // namespace
}  // namespace whatsit
