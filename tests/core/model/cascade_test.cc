#include <gmock/gmock.h>

#include <atomic>
#include <utility>

#include "core/features/backbone.h"
#include "core/model/load.h"
#include "core/model/update.h"
#include "tests/core/model/studio.h"
#include "tests/support/status_matchers.h"

namespace whatsit {
namespace {

using ::absl::StatusCode;

constexpr float kMarkedFocalLength = 1234;

// Sees a thumbnail, and one thing that the kernel descriptors cannot: a mark in the camera.
class ThumbnailBackbone final : public Backbone {
 public:
  explicit ThumbnailBackbone(std::string checksum) : checksum_(std::move(checksum)) {}

  const std::string& checksum() const override { return checksum_; }
  int size() const override { return kThumbnail + 1; }

  absl::StatusOr<Vector> Embed(const Cutout& cutout) const override {
    ++calls;
    if (broken) return absl::InternalError("out of order");
    cv::Mat thumbnail;
    NormaliseScale(cutout, 4).rgb.convertTo(thumbnail, CV_32F, 1.0 / 255);
    Vector vector(size());
    const float mark = !cutout.camera ? 0 : cutout.camera->fx == kMarkedFocalLength ? 1 : -1;
    vector << Eigen::Map<const Vector>(thumbnail.ptr<float>(), kThumbnail).normalized(), mark;
    return vector.normalized();
  }

  mutable std::atomic<int> calls = 0;
  std::atomic<bool> broken = false;

 private:
  static constexpr int kThumbnail = 4 * 4 * 3;
  std::string checksum_;
};

Sighting InColour(int object, float angle_degrees, bool marked = false) {
  Sighting sighting = Photograph(object, angle_degrees);
  sighting.frame.depth_metres.release();
  if (marked) sighting.frame.camera->fx = kMarkedFocalLength;
  return sighting;
}

// The studio's objects, and a marked twin of the first.
TrainingSet SetWithTwin() {
  TrainingSet set = TurnedSet(kStudioObjects);
  TrainingObject& twin = set.emplace_back(Turned(0));
  twin.id = "marked";
  for (TrainingView& view : twin.views)
    view.load = [angle = *view.viewpoint.angle_degrees] { return InColour(0, angle, true); };
  return set;
}

const std::shared_ptr<ThumbnailBackbone>& TheBackbone() {
  static const auto backbone = std::make_shared<ThumbnailBackbone>("aaaa");
  return backbone;
}

const Model& Fused() {
  static const FittedModel fitted = FitModel(SetWithTwin(), {.backbone = TheBackbone()}).value();
  return *fitted.model;
}

TEST(Cascade, LeavesTheBackboneAloneWhenTheFastAnswerIsSure) {
  const Model& model = Fused();
  const int calls = TheBackbone()->calls;
  const Recognition result = model.Recognize(InColour(4, 93), {}).value();
  EXPECT_TRUE(result.instance_known);
  EXPECT_FALSE(result.used_backbone);
  EXPECT_EQ(TheBackbone()->calls, calls);
}

TEST(Cascade, AsksTheBackboneWhatTheKernelDescriptorsCannotTell) {
  ASSERT_OK_AND_ASSIGN(const auto loaded, LoadModel(Fused().ToChunks(), nullptr, TheBackbone()));
  for (const bool marked : {false, true}) {
    const Sighting sighting = InColour(0, 104, marked);
    const Recognition result = loaded->Recognize(sighting, {}).value();
    EXPECT_TRUE(result.used_backbone);
    EXPECT_EQ(result.candidates[0].object_id, marked ? "marked" : "0");
    EXPECT_NEAR(result.candidates[0].pose->angle_degrees, 104, 5);
    EXPECT_EQ(result.candidates[0].confidence,
              Fused().Recognize(sighting, {})->candidates[0].confidence);
  }
  const Recognition stranger = loaded->Recognize(InColour(20, 50), {}).value();
  EXPECT_TRUE(stranger.used_backbone);
  EXPECT_FALSE(stranger.instance_known);
}

TEST(Cascade, AFailingBackboneIsAnErrorAndNoAnswer) {
  const Model& model = Fused();
  TheBackbone()->broken = true;
  EXPECT_THAT(model.Recognize(InColour(20, 50), {}), FailsWith(StatusCode::kInternal, "order"));
  EXPECT_THAT(FitModel(TurnedSet(1), {.backbone = TheBackbone()}),
              FailsWith(StatusCode::kInternal, "order"));
  TheBackbone()->broken = false;
}

TEST(Cascade, AModelLoadsWithItsOwnBackboneOnly) {
  const std::vector<Chunk> chunks = Fused().ToChunks();
  EXPECT_EQ(Fused().BackboneChecksum(), "aaaa");
  EXPECT_THAT(LoadModel(chunks), FailsWith(StatusCode::kFailedPrecondition, "none is loaded"));
  EXPECT_THAT(LoadModel(chunks, nullptr, std::make_shared<ThumbnailBackbone>("bbbb")),
              FailsWith(StatusCode::kFailedPrecondition, "backbone aaaa, and the one loaded is b"));
  ASSERT_OK_AND_ASSIGN(const auto plain,
                       LoadModel(Studio().model->ToChunks(), nullptr, TheBackbone()));
  EXPECT_FALSE(plain->Recognize(InColour(20, 50), {})->used_backbone);
}

TEST(Cascade, AnotherBackboneNeedsAFullTraining) {
  const TrainingSet set = SetWithTwin();
  EXPECT_EQ(PlanUpdate(Fused(), set, {.backbone = TheBackbone()}), UpdatePlan::kWarm);
  EXPECT_EQ(PlanUpdate(Fused(), set, {}), UpdatePlan::kRefit);
  EXPECT_EQ(PlanUpdate(Fused(), set, {.backbone = std::make_shared<ThumbnailBackbone>("bbbb")}),
            UpdatePlan::kRefit);
  EXPECT_EQ(PlanUpdate(*Studio().model, set, {.backbone = TheBackbone()}), UpdatePlan::kRefit);
}

TEST(Cascade, AWarmUpdateShowsTheBackboneTheNewViewsOnly) {
  const Model& parent = Fused();
  TrainingSet set = SetWithTwin();
  set.push_back(Turned(10));
  const int calls = TheBackbone()->calls;
  ASSERT_OK_AND_ASSIGN(const FittedModel updated,
                       UpdateModel(parent, set, {.backbone = TheBackbone()}));
  EXPECT_EQ(TheBackbone()->calls - calls, kStudioViews);
  const Recognition result =
      updated.model->Recognize(InColour(10, 104), {.min_confidence = 1}).value();
  EXPECT_TRUE(result.used_backbone);
  EXPECT_EQ(result.candidates[0].object_id, "10");
}

}  // namespace
}  // namespace whatsit
