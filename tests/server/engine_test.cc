#include <algorithm>

#include "core/render/turntable.h"
#include "tests/server/server_fixture.h"

namespace whatsit::server {
namespace {

v1::Image Photo(const SyntheticObject& object, float angle_degrees) {
  const Sighting sighting = RenderOnTurntable(object, {.angle_degrees = angle_degrees});
  return client::ColorImage(sighting.frame.rgb, client::ChannelOrder::kRgb).value();
}

class RealEngine : public ServerFixture,
                   public testing::WithParamInterface<v1::TrainingSettings::Method> {
 protected:
  RealEngine() { engine = Engine::Real(); }

  void UploadRing(const SyntheticObject& object) {
    std::vector<v1::AddObjectsRequest> views;
    for (int angle = 0; angle < 360; angle += 20) {
      v1::AddObjectsRequest& view = views.emplace_back();
      view.set_instance(object.instance);
      view.set_category(object.category);
      view.set_angle_degrees(angle);
      *view.mutable_frame()->mutable_image() = Photo(object, angle);
    }
    Upload(views);
  }
};

TEST_P(RealEngine, RecognisesAlikeUnderOtherFlagsUntilTheObjectIsDeleted) {
  for (int category = 0; category < 3; ++category) UploadRing(MakeSyntheticObject(1, category, 0));
  v1::TrainRequest request;
  request.mutable_settings()->set_method(GetParam());
  std::vector<double> fractions;
  ASSERT_OK(client->Train(request, [&](const v1::TrainResponse& event) {
    fractions.push_back(event.fraction_done());
  }));
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);

  const SyntheticObject object = MakeSyntheticObject(1, 1, 0);
  ASSERT_OK_AND_ASSIGN(const v1::RecognizeResponse before, client->Recognize(Photo(object, 45)));
  const v1::Candidate& best = before.objects().at(0).candidates().at(0);
  EXPECT_EQ(best.instance(), object.instance);
  EXPECT_NEAR(best.angle_degrees(), 45, 20);

  engine = Engine::Real(std::make_shared<FakeBackbone>("new"));
  options.threads = 1;
  Restart();
  ASSERT_OK_AND_ASSIGN(const v1::RecognizeResponse after, client->Recognize(Photo(object, 45)));
  EXPECT_EQ(after.DebugString(), before.DebugString());

  // It is the last of its category, which must go with it.
  ASSERT_OK(client->DeleteObject(object.instance));
  const auto expect_forgotten = [&] {
    ASSERT_OK_AND_ASSIGN(const v1::RecognizeResponse answer, client->Recognize(Photo(object, 45)));
    EXPECT_NE(answer.objects(0).category(), object.category);
    for (const v1::Candidate& guess : answer.objects(0).candidates()) {
      EXPECT_NE(guess.category(), object.category);
    }
  };
  expect_forgotten();
  engine = Engine::Real();
  Restart();
  expect_forgotten();
  ASSERT_OK(client->Train(request));
  expect_forgotten();
  ASSERT_OK(client->ActivateModel("1"));
  expect_forgotten();
}

INSTANTIATE_TEST_SUITE_P(Methods, RealEngine,
                         testing::Values(v1::TrainingSettings::TREE, v1::TrainingSettings::LAI,
                                         v1::TrainingSettings::EIGENSPACE));

}  // namespace
}  // namespace whatsit::server
