#include <google/protobuf/util/json_util.h>

#include <cmath>
#include <opencv2/core.hpp>
#include <thread>

#include "core/codec/encode.h"
#include "server/convert/sighting.h"
#include "server/rpc/answer.h"
#include "tests/server/server_fixture.h"

namespace whatsit::server {
namespace {

using absl::StatusCode;

void AddBox(v1::RecognizeRequest& request, int x, int width) {
  v1::Box& box = *request.add_regions()->mutable_box();
  box.set_x(x);
  box.set_width(width);
  box.set_height(16);
}

class Recognizing : public ServerFixture {
 protected:
  void SetUp() override {
    ServerFixture::SetUp();
    v1::AddObjectsRequest mug = GreyView("mug", 10, "cup");
    mug.set_angle_degrees(-360);
    Teach({mug, GreyView("rock", 100)});
  }

  v1::RecognizedObject Answer(const v1::RecognizeRequest& request) {
    return client->Recognize(request).value().objects().at(0);
  }

  // A picture whose left half is the mug, and whose right half is the rock.
  static cv::Mat1b Pair() {
    cv::Mat1b pair(16, 32, 10);
    pair.colRange(16, 32) = 100;
    return pair;
  }
};

TEST_F(ServerFixture, RecognizeBeforeAnyModelNamesTheNextStep) {
  EXPECT_THAT(client->Recognize(Ask(1)),
              FailsWith(StatusCode::kFailedPrecondition, "whatsit train"));
}

TEST_F(Recognizing, AReplyMapsToTheDocumentedJson) {
  v1::RecognizeRequest request = Ask(10);
  request.set_max_candidates(1);
  google::protobuf::util::JsonPrintOptions style;
  style.preserve_proto_field_names = true;
  std::string json;
  ASSERT_TRUE(MessageToJsonString(client->Recognize(request).value(), &json, style).ok());
  EXPECT_EQ(json,
            R"({"model_version":1,"objects":[{"box":{"width":32,"height":16},"category":"cup",)"
            R"("instance":"mug","angle_degrees":0,"confidence":1,"category_confidence":1,)"
            R"("angle_stddev_degrees":2,"alternative_angles_degrees":[90],"candidates":[)"
            R"({"category":"cup","instance":"mug","angle_degrees":0,"confidence":1}]}]})");
}

TEST_F(Recognizing, WhatIsNotKnownIsAbsent) {
  const v1::RecognizedObject rock = Answer(Ask(100));
  EXPECT_EQ(rock.instance(), "rock");
  EXPECT_FALSE(rock.has_category() || rock.has_angle_degrees() ||
               rock.candidates(0).has_category());

  const v1::RecognizedObject some_cup = Answer(Ask(12));
  EXPECT_EQ(some_cup.category(), "cup");
  EXPECT_FALSE(some_cup.has_instance() || some_cup.has_angle_degrees());

  const v1::RecognizedObject stranger = Answer(Ask(40));
  EXPECT_FALSE(stranger.has_category() || stranger.has_instance());
  EXPECT_EQ(stranger.candidates(0).instance(), "mug");
}

TEST_F(Recognizing, ARequestSetsTheConfidenceAndTheDetail) {
  v1::RecognizeRequest request = Ask(40);
  request.set_min_confidence(0);
  request.set_max_candidates(0);
  EXPECT_EQ(Answer(request).instance(), "mug");
  EXPECT_EQ(Answer(request).candidates_size(), 0);

  request.clear_max_candidates();
  request.set_include_best_view(true);
  request.set_include_path(true);
  const v1::RecognizedObject answer = Answer(request);
  EXPECT_EQ(answer.path().at(0).level(), v1::PathStep::INSTANCE);
  ASSERT_OK_AND_ASSIGN(const v1::View view,
                       client->GetView(answer.candidates().at(1).best_view_id()));
  EXPECT_EQ(view.frame().image().raw().data(), GreyImage(100).raw().data());
}

TEST_F(Recognizing, AnswersEachRegionInOrderAndEchoesTheFrame) {
  v1::RecognizeRequest request;
  *request.mutable_frame()->mutable_image() = client::EncodedImage(EncodePng(Pair()).value());
  request.mutable_frame()->set_frame_id("wrist");
  request.mutable_frame()->mutable_stamp()->set_nanos(7);
  AddBox(request, 16, 1000);
  *request.add_regions()->mutable_mask() = client::MaskImage(Pair() == 10).value();
  ASSERT_OK_AND_ASSIGN(const v1::RecognizeResponse response, client->Recognize(request));
  ASSERT_EQ(response.objects_size(), 2);
  EXPECT_EQ(response.objects(0).instance(), "rock");
  EXPECT_EQ(response.objects(0).box().width(), 16);
  EXPECT_EQ(response.objects(1).instance(), "mug");
  EXPECT_EQ(response.frame_id(), "wrist");
  EXPECT_EQ(response.stamp().nanos(), 7);
}

TEST_F(Recognizing, ABadRegionAmongGoodOnesFailsAlone) {
  v1::RecognizeRequest request;
  *request.mutable_frame()->mutable_image() = client::MaskImage(Pair()).value();
  request.add_regions()->mutable_mask()->set_encoded("no picture");
  AddBox(request, 0, 16);
  AddBox(request, 100, 16);
  AddBox(request, 16, 16);
  ASSERT_OK_AND_ASSIGN(const v1::RecognizeResponse response, client->Recognize(request));
  ASSERT_EQ(response.objects_size(), 4);
  EXPECT_THAT(response.objects(0).failure(), testing::StartsWith("mask: cannot decode"));
  EXPECT_EQ(response.objects(1).instance(), "mug");
  EXPECT_TRUE(response.objects(2).has_failure());
  EXPECT_EQ(response.objects(3).instance(), "rock");
}

TEST_F(Recognizing, ASceneGetsAnAnswerAndAnOutlinePerObject) {
  cv::Mat1b table(240, 320, 220);
  const cv::Rect mug(40, 60, 50, 70);
  table(mug) = 10;
  table(cv::Rect(200, 100, 60, 40)) = 100;
  v1::RecognizeRequest request;
  *request.mutable_frame()->mutable_image() = client::MaskImage(table).value();
  request.set_scene(true);
  request.set_include_mask(true);
  ASSERT_OK_AND_ASSIGN(const v1::RecognizeResponse response, client->Recognize(request));
  EXPECT_EQ(response.scene_method(), v1::RecognizeResponse::BACKDROP);
  ASSERT_EQ(response.objects_size(), 2);
  const v1::RecognizedObject& first = response.objects(0);
  EXPECT_EQ(first.instance(), "mug");
  EXPECT_EQ(response.objects(1).instance(), "rock");
  EXPECT_NEAR(first.box().x(), mug.x, 3);
  EXPECT_EQ(first.mask().width(), first.box().width());
  EXPECT_NEAR(std::ranges::count(first.mask().data(), '\xFF'), mug.area(), 0.15 * mug.area());
  EXPECT_FALSE(first.has_position() || first.has_extent() || first.has_orientation());
}

TEST(WriteAnswer, CarriesTheMetricPose) {
  const SurveyedObject object{
      .recognition = {.candidates = {{.object_id = "id"}}, .used_backbone = true},
      .position_metres = cv::Point3f(1, 2, 3),
      .extent_metres = cv::Point3f(4, 5, 6),
      .orientation = UnitQuaternion{7, 8, 9, 10}};
  v1::RecognizedObject answer;
  WriteAnswer(object, {{"id", {"mug", "cup"}}}, {}, answer);
  EXPECT_EQ(answer.ShortDebugString(),
            "box { } position { x: 1 y: 2 z: 3 } extent { x: 4 y: 5 z: 6 } "
            "orientation { x: 7 y: 8 z: 9 w: 10 } used_backbone: true");
}

TEST(DecodeFrame, MakesARoundedUpVectorExact) {
  v1::Frame frame = Ask(1).frame();
  frame.mutable_up()->set_y(-0.7);
  frame.mutable_up()->set_z(-0.7);
  const cv::Vec3f up = DecodeFrame(frame).value().frame.up.value();
  EXPECT_LT(cv::norm(up - cv::Vec3f(0, -M_SQRT1_2, -M_SQRT1_2)), 1e-6);
}

TEST_F(Recognizing, TransparencyIsTheMask) {
  cv::Mat rgba;
  cv::merge(std::vector<cv::Mat>{Pair(), Pair(), Pair(), Pair() == 10}, rgba);
  ASSERT_OK_AND_ASSIGN(const auto response, client->Recognize(rgba, client::ChannelOrder::kRgb));
  EXPECT_EQ(response.objects(0).instance(), "mug");
}

TEST_F(Recognizing, ABadRequestNamesItsCause) {
  const auto expect_refusal = [&](const char* words, void (*spoil)(v1::RecognizeRequest&)) {
    v1::RecognizeRequest request = Ask(10);
    spoil(request);
    EXPECT_THAT(client->Recognize(request), FailsWith(StatusCode::kInvalidArgument, words));
  };
  expect_refusal("frame.image", [](auto& r) { r.clear_frame(); });
  expect_refusal("JPEG", [](auto& r) { r.mutable_frame()->mutable_image()->set_encoded("hello"); });
  expect_refusal("depth: ", [](auto& r) { r.mutable_frame()->mutable_depth(); });
  expect_refusal("depth scale", [](auto& r) { r.mutable_frame()->set_depth_scale(INFINITY); });
  expect_refusal("fx", [](auto& r) { r.mutable_frame()->mutable_camera(); });
  expect_refusal("confidence", [](auto& r) { r.set_min_confidence(NAN); });
  expect_refusal("candidates", [](auto& r) { r.set_max_candidates(-1); });
  expect_refusal("regions[0]", [](auto& r) { AddBox(r, 0, 0), AddBox(r, INT32_MAX, INT32_MAX); });
  expect_refusal("include_mask", [](auto& r) {
    *r.mutable_frame()->mutable_image() = PlainImage(10, 1920, 1080);
    while (r.regions_size() < 256) r.add_regions();
    r.set_include_mask(true);
  });
  expect_refusal("not both", [](auto& r) { AddBox(r, 0, 16), r.set_scene(true); });
  expect_refusal("length 9.8", [](auto& r) { r.mutable_frame()->mutable_up()->set_y(9.8); });
  expect_refusal("length nan", [](auto& r) { r.mutable_frame()->mutable_up()->set_y(NAN); });
  expect_refusal("at most 256", [](auto& r) {
    while (r.regions_size() <= 256) r.add_regions();
  });
  expect_refusal("encoding", [](auto& r) {
    r.mutable_frame()->mutable_image()->mutable_raw()->set_encoding(std::string(50'000, '%'));
  });
}

TEST_F(Recognizing, AnExceptionFailsOneCallOnly) {
  EXPECT_THAT(client->Recognize(Ask(FakeEngine::kPoison)),
              FailsWith(StatusCode::kInternal, "poison"));
  EXPECT_EQ(Answer(Ask(10)).instance(), "mug");
}

TEST_F(Recognizing, AnOlderVersionAnswersOnRequest) {
  Teach({GreyView("bowl", 200)});
  v1::RecognizeRequest request = Ask(200);
  EXPECT_EQ(Answer(request).instance(), "bowl");
  request.set_model("1");
  EXPECT_FALSE(Answer(request).has_instance());
  EXPECT_EQ(client->Recognize(request)->model_version(), 1);
  request.set_model("3");
  EXPECT_THAT(client->Recognize(request), FailsWith(StatusCode::kNotFound, "no model 3"));
}

TEST_F(Recognizing, ANewCategoryShowsWithoutTraining) {
  Upload({GreyView("rock", 100, "stone")});
  EXPECT_EQ(Answer(Ask(100)).category(), "stone");
}

TEST(WriteAnswer, AMovedObjectLendsItsNewCategoryToNoStranger) {
  const Recognition stranger{.candidates = {{.object_id = "id", .confidence = 0.2F}},
                             .category_confidence = 0.99F,
                             .trained_category = "cup",
                             .category_known = true};
  v1::RecognizedObject kept;
  WriteAnswer({stranger}, {{"id", {"mug", "cup"}}}, {}, kept);
  EXPECT_EQ(kept.category(), "cup");
  v1::RecognizedObject moved;
  WriteAnswer({stranger}, {{"id", {"mug", "tool"}}}, {}, moved);
  EXPECT_FALSE(moved.has_category());
  EXPECT_EQ(moved.category_confidence(), 0.2F);
}

TEST_F(Recognizing, EveryReplyComesFromOneVersionWhileModelsAreSwapped) {
  v1::RecognizeRequest request = Ask(10);
  request.set_max_candidates(1000);
  const auto ask_until_stopped = [&](const std::stop_token& stop) {
    do {
      ASSERT_OK_AND_ASSIGN(const auto response, client->Recognize(request));
      ASSERT_EQ(response.objects(0).candidates_size(), response.model_version() + 1);
    } while (!stop.stop_requested());
  };
  std::vector<std::jthread> robots(3);
  for (std::jthread& robot : robots) robot = std::jthread(ask_until_stopped);
  for (int grey = 200; grey < 210; ++grey) Teach({GreyView(std::to_string(grey), grey)});
}

}  // namespace
}  // namespace whatsit::server
