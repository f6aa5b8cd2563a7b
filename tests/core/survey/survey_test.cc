#include "core/survey/survey.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/model/fit.h"
#include "core/render/turntable.h"
#include "core/scene/pinhole.h"
#include "tests/support/labelled_frames.h"

namespace whatsit {
namespace {

using Way = SceneSurvey::Method;

// A duck, an animal, a truck and a carton: each has a front and a back.
const std::vector<SyntheticObject>& Toys() {
  static const std::vector<SyntheticObject> toys = {
      MakeSyntheticObject(7, 3, 0), MakeSyntheticObject(7, 5, 0), MakeSyntheticObject(7, 9, 0),
      MakeSyntheticObject(7, 2, 0)};
  return toys;
}

const Model& Taught() {
  static const FittedModel fitted = FitModel(OnTurntable(Toys(), 12, {15, 45, 75}), {}).value();
  return *fitted.model;
}

SceneSurvey Survey(const Frame& frame, const SurveyOptions& options = {}) {
  return SurveyScene(Taught(), frame, options).value();
}

SurveyScore Score(const LabelledFrame& labelled) {
  SurveyScore score;
  score.Add(labelled.labels, Survey(labelled.frame).objects);
  return score;
}

LabelledFrame ToysOnATable(const StageShot& shot = {}) {
  return Photograph(Arrange(Furniture::kTable, Toys(), Random(1)), shot, Random(2));
}

// Turntable pictures side by side, without depth.
LabelledFrame OnBackdrop(const std::vector<const SyntheticObject*>& objects, const cv::Vec3b& rgb) {
  LabelledFrame labelled{{cv::Mat3b(480, 640, rgb)}};
  cv::Point corner(20, 60);
  for (const SyntheticObject* object : objects) {
    const Sighting view = RenderOnTurntable(*object, {40, 20, {150, 150}, rgb});
    view.frame.rgb.copyTo(labelled.frame.rgb({corner, view.frame.rgb.size()}));
    labelled.labels.push_back({object->instance, cv::boundingRect(view.region.mask) + corner});
    corner += cv::Point(150, 70);
  }
  return labelled;
}

// Lai, Bo, Ren and Fox (2011) report 95% for four LEGO models under a camera.
TEST(SurveyScene, TellsWhichOfTwelveClockDirectionsEachToyFacesFromAbove) {
  int right = 0;
  int asked = 0;
  for (int frame = 0; frame < 36; ++frame) {
    Random random(frame);
    Stage stage = Arrange(Furniture::kTable, Toys(), random.Fork(0));
    for (int toy = 0; toy < 4; ++toy) {
      stage.props[toy].stage_from_object.rotation = AboutZ(30.F * (frame + 5 * toy));
    }
    const StageShot shot{.elevation_degrees = frame / 12 == 0 ? 65.F : 90.F,
                         .distance_metres = 0.8F};
    const LabelledFrame labelled = Photograph(stage, shot, random);
    const SceneSurvey survey = Survey(labelled.frame);
    const std::vector<const SurveyedObject*> matches = MatchLabels(labelled.labels, survey.objects);
    for (size_t toy = 0; toy < matches.size(); ++toy, ++asked) {
      const ObjectLabel& label = labelled.labels[toy];
      right += matches[toy] && matches[toy]->orientation &&
               matches[toy]->recognition.candidates[0].object_id == label.instance &&
               DegreesApart(*matches[toy]->orientation, label.camera_from_object->rotation) < 15;
    }
  }
  EXPECT_EQ(asked, 144);
  EXPECT_GT(right, 0.99 * asked);
}

TEST(SurveyScene, PlacesObjectsWithinACentimetreAndFiveDegreesOnTablesAndShelves) {
  for (const Furniture furniture : {Furniture::kTable, Furniture::kShelf}) {
    SurveyScore score;
    for (int i = 0; i < 5; ++i) {
      const StageShot table{70.F * i, 40, 0.95F, {0, 0, 0.05F}, 77.F * i};
      const StageShot shelf{10.F * i - 20, 25, 1.1F, {0, 0, 0.25F}, 77.F * i};
      const LabelledFrame labelled =
          Photograph(Arrange(furniture, Toys(), Random(i)),
                     furniture == Furniture::kTable ? table : shelf, Random(i));
      score.Add(labelled.labels, Survey(labelled.frame).objects);
    }
    EXPECT_GE(score.named_right, 18);
    EXPECT_EQ(score.named, score.named_right);
    EXPECT_GE(score.orientation_errors_degrees.size(), 16);
    EXPECT_LT(Quantile(score.position_errors_metres, 0.5), 0.01);
    EXPECT_LT(Quantile(score.extent_errors_metres, 0.5), 0.01);
    EXPECT_LT(Quantile(score.orientation_errors_degrees, 0.5), 5);
  }
}

TEST(SurveyScene, GivesThreeResultsForTwoIdenticalObjectsAndAStranger) {
  const SyntheticObject stranger = MakeSyntheticObject(7, 10, 0);
  const std::vector<SyntheticObject> three = {Toys()[0], stranger, Toys()[0]};
  for (const LabelledFrame& labelled :
       {Photograph(Arrange(Furniture::kTable, three, Random(1)), {}, Random(1)),
        OnBackdrop({&three[0], &three[1], &three[2]}, {30, 70, 190})}) {
    const SurveyScore score = Score(labelled);
    EXPECT_EQ(score.reported, 3);
    EXPECT_EQ(score.found, 3);
    EXPECT_EQ(score.named, 2);
    EXPECT_EQ(score.named_right, 2);
  }
}

TEST(SurveyScene, MeasuresAStrangerButGivesItNoOrientation) {
  const SyntheticObject can = MakeSyntheticObject(7, 7, 0);
  const SurveyScore score =
      Score(Photograph({.props = {Stand(can, {0, 0.1F, 0}, 0)}}, {}, Random(1)));
  ASSERT_EQ(score.position_errors_metres.size(), 1);
  EXPECT_LT(score.position_errors_metres[0], 0.01);
  EXPECT_LT(score.extent_errors_metres[0], 0.015);
  EXPECT_TRUE(score.orientation_errors_degrees.empty());
}

// From above, the carton on its back looks just as it does from the front when it stands.
TEST(SurveyScene, GivesAToppledObjectNoOrientation) {
  const SyntheticObject& carton = Toys()[3];
  const Prop lying{&carton, {AboutY(-90), {0, 0, carton.extent_metres.x / 2}}};
  const LabelledFrame labelled =
      Photograph({.props = {lying}}, {.elevation_degrees = 70}, Random(1));
  const SceneSurvey survey = Survey(labelled.frame, {.recognize = {.min_confidence = 0}});
  ASSERT_EQ(survey.objects.size(), 1);
  const SurveyedObject& object = survey.objects[0];
  ASSERT_TRUE(object.recognition.angle_known);
  EXPECT_FALSE(object.orientation);
  EXPECT_NEAR(object.extent_metres.value().z, carton.extent_metres.x, 0.01);
  EXPECT_LT(Length(*object.position_metres - labelled.labels[0].camera_from_object->translation),
            0.015);
}

TEST(SurveyScene, NamesObjectsButMeasuresNothingWithoutIntrinsics) {
  LabelledFrame labelled = ToysOnATable({.roll_degrees = 120});
  labelled.frame.camera.reset();
  const SurveyScore score = Score(labelled);
  EXPECT_EQ(score.named_right, 4);
  EXPECT_TRUE(score.position_errors_metres.empty());
  EXPECT_TRUE(score.orientation_errors_degrees.empty());
}

TEST(SurveyScene, FindsObjectsOnABackdropOfAnyColour) {
  for (const cv::Vec3b& rgb : {cv::Vec3b(0, 0, 0), {255, 255, 255}, {40, 170, 60}}) {
    const LabelledFrame labelled =
        OnBackdrop({&Toys()[0], &Toys()[1], &Toys()[2], &Toys()[3]}, rgb);
    EXPECT_EQ(Survey(labelled.frame).method, Way::kBackdrop);
    const SurveyScore score = Score(labelled);
    EXPECT_EQ(score.reported, 4) << rgb;
    EXPECT_EQ(score.named_right, 4) << rgb;
  }
}

TEST(SurveyScene, FindsNothingInAnEmptyScene) {
  for (const Frame& frame :
       {Photograph({Furniture::kTable}, {}, Random(1)).frame,
        Photograph({Furniture::kShelf}, {0, 20, 1.1F, {0, 0, 0.25F}}, Random(1)).frame,
        WithSensorNoise(OnBackdrop({}, {90, 90, 90}).frame, Random(1))}) {
    EXPECT_TRUE(Survey(frame).objects.empty());
  }
}

// Clutter that no corner shows a backdrop in.
cv::Mat3b Mosaic() {
  cv::Mat3b rgb(30, 40);
  cv::RNG(1).fill(rgb, cv::RNG::UNIFORM, 0, 256);
  cv::resize(rgb, rgb, {640, 480});
  return rgb;
}

TEST(SurveyScene, SearchesClutterWithTheRollUndone) {
  const Sighting view = RenderOnTurntable(Toys()[3], {30, 15, {200, 200}});
  cv::Mat3b rgb = Mosaic();
  cv::Mat1b mask = cv::Mat1b::zeros(rgb.size());
  view.frame.rgb.copyTo(rgb({90, 70, 200, 200}), view.region.mask);
  view.region.mask.copyTo(mask({90, 70, 200, 200}));
  cv::rotate(rgb, rgb, cv::ROTATE_90_CLOCKWISE);
  cv::rotate(mask, mask, cv::ROTATE_90_CLOCKWISE);
  const LabelledFrame labelled{{.rgb = rgb, .up = cv::Vec3f(1, 0, 0)},
                               {{Toys()[3].instance, cv::boundingRect(mask)}}};
  EXPECT_EQ(Survey(labelled.frame).method, Way::kSearch);
  EXPECT_EQ(Score(labelled).named_right, 1);
}

// The carton in clutter, with its own depth times `scale`and none around it.
Frame CartonInClutter(float scale) {
  const Sighting view = RenderOnTurntable(Toys()[3], {30, 15, {200, 200}});
  const cv::Rect place(220, 140, 200, 200);
  const double focal = view.frame.camera->fx;
  Frame frame{Mosaic(), cv::Mat1f::zeros(480, 640), Camera{focal, focal, 319.5, 239.5}};
  view.frame.rgb.copyTo(frame.rgb(place), view.region.mask);
  cv::Mat1f(view.frame.depth_metres * scale).copyTo(frame.depth_metres(place));
  return frame;
}

TEST(SurveyScene, DoesNotNameAHalfSizeCopyThatASearchFinds) {
  const SceneSurvey real = Survey(CartonInClutter(1));
  EXPECT_EQ(real.method, Way::kSearch);
  EXPECT_EQ(real.objects.size(), 1);
  EXPECT_TRUE(Survey(CartonInClutter(0.5F)).objects.empty());
}

TEST(SurveyScene, SearchesAFrameWhoseDepthIsOutOfRange) {
  Frame frame = CartonInClutter(1);
  frame.depth_metres = 6;
  EXPECT_EQ(Survey(frame).method, Way::kSearch);
}

TEST(SurveyScene, TurnsAVeryLongPictureWithinABoundedCanvas) {
  Frame frame{cv::Mat3b(100, 40000), {}, {}, cv::Vec3f(0.7071F, 0.7071F, 0)};
  cv::repeat(Mosaic().rowRange(0, 100).colRange(0, 400), 1, 100, frame.rgb);
  cv::RNG(1).fill(frame.rgb.colRange(0, 20000), cv::RNG::UNIFORM, 0, 256);
  EXPECT_TRUE(Survey(frame).objects.empty());
}

TEST(SurveyScene, DoesNotTakeAWallBehindAnObjectForItsTable) {
  const SyntheticObject& carton = Toys()[3];
  const SyntheticObject wall{
      .parts = {{Box({3, 3, 0.01F}), {cv::Mat3b(1, 1, cv::Vec3b(200, 200, 200))}}}};
  const Rendering rendering = Render(
      {{&carton, {LookingFrom(20, 10), {0.15F, 0, 0.7F}}}, {&wall, {.translation = {0, 0, 1.05F}}}},
      {525, 525, 319.5, 239.5}, {640, 480}, {});
  const SceneSurvey survey = Survey(rendering.frame);
  ASSERT_EQ(survey.objects.size(), 1);
  EXPECT_TRUE(survey.objects[0].recognition.instance_known);
  EXPECT_FALSE(survey.objects[0].orientation);
  EXPECT_LT(Length(survey.objects[0].position_metres.value() - cv::Point3f(0.15F, 0, 0.7F)), 0.025);
}

TEST(SurveyScene, SearchesATableThatItselfStandsOutFromAPlainFloor) {
  LabelledFrame labelled = ToysOnATable({.distance_metres = 0.85F});
  labelled.frame.depth_metres.release();
  EXPECT_GE(Score(labelled).named_right, 3);
}

TEST(SurveyScene, SaysSoIfTheFrameCannotBeSearched) {
  const FittedModel nayar =
      FitModel(OnTurntable(Toys(), 3, {20}), {.method = Method::kEigenspace}).value();
  EXPECT_TRUE(absl::IsFailedPrecondition(SurveyScene(*nayar.model, {Mosaic()}, {}).status()));
  EXPECT_TRUE(
      absl::IsInvalidArgument(SurveyScene(Taught(), {Mosaic(), cv::Mat1f(3, 4)}, {}).status()));
}

TEST(SurveyScene, StopsAtTheLimitAndWhenCancelled) {
  const Frame frame = ToysOnATable().frame;
  const SceneSurvey survey = Survey(frame, {.max_objects = 2});
  EXPECT_EQ(survey.objects.size(), 2);
  EXPECT_TRUE(survey.truncated);
  int asked = 0;
  EXPECT_TRUE(absl::IsCancelled(
      SurveyScene(Taught(), frame, {.cancelled = [&] { return ++asked > 1; }}).status()));
  EXPECT_EQ(asked, 2);
}

TEST(SurveyScene, GivesOnlyFiniteNumbersForAbsurdCamerasAndDepths) {
  const Frame table = ToysOnATable({.size = {320, 240}}).frame;
  std::vector<Frame> frames(8, table);
  frames[0].camera = {1e-3, 1e-3, 0, 0};
  frames[1].camera = {1e9, 1e9, 160, 120};
  frames[2].camera = {260, 260, 1e7, -1e7};
  frames[3].camera = {1, 1e5, 160, 120};
  frames[4].depth_metres = cv::Mat1f(table.depth_metres * 1e30);
  frames[5].depth_metres = cv::Mat1f(table.depth_metres * 1e-30);
  frames[6].up = cv::Vec3f(0, 0, 1);
  frames[7].depth_metres = cv::Mat1f(table.rgb.size());
  cv::RNG(1).fill(frames[7].depth_metres, cv::RNG::UNIFORM, 0.8, 0.9);
  for (Frame& frame : frames) {
    std::vector<SurveyedObject> objects = Survey(frame).objects;
    frame.up = frame.up.value_or(cv::Vec3f(0.6F, 0.8F, 0));
    const std::vector<Region> regions = {
        {}, {cv::Rect(100, 0, 1, 200)}, {cv::Rect(90, 90, 60, 60)}};
    const auto answers = SurveyRegions(Taught(), frame, regions, {.with_masks = true}).value();
    for (const auto& answer : answers) objects.push_back(answer.value());
    for (const SurveyedObject& object : objects) {
      EXPECT_TRUE(std::isfinite(cv::norm(object.position_metres.value_or(cv::Point3f()))));
      EXPECT_TRUE(std::isfinite(cv::norm(object.extent_metres.value_or(cv::Point3f()))));
    }
  }
}

TEST(SurveyRegions, GivesAnObjectWithoutDepthNotThePositionOfWhatIsBehindIt) {
  const StagePicture picture = RenderStage({.props = {Stand(Toys()[0], {}, 30)}}, {});
  cv::Mat1f(picture.frame.depth_metres).setTo(0, picture.labels == 1);
  const Region region{Widened(picture.truths[0].box, 10, {640, 480})};
  const SurveyedObject duck =
      SurveyRegions(Taught(), picture.frame, {&region, 1}, {}).value()[0].value();
  EXPECT_TRUE(duck.recognition.instance_known);
  EXPECT_FALSE(duck.position_metres);
  EXPECT_FALSE(duck.extent_metres);
}

TEST(SurveyRegions, PlacesTheOneObjectOfAWholePictureButNotAnEmptyTable) {
  const Region whole;
  const LabelledFrame one =
      Photograph({.props = {Stand(Toys()[0], {0, 0.1F, 0}, 30)}}, {}, Random(1));
  const SurveyedObject duck =
      SurveyRegions(Taught(), one.frame, {&whole, 1}, {}).value()[0].value();
  EXPECT_TRUE(duck.recognition.instance_known);
  EXPECT_LT(Length(duck.position_metres.value() - one.labels[0].camera_from_object->translation),
            0.015);
  const Frame empty = Photograph({}, {}, Random(1)).frame;
  EXPECT_FALSE(SurveyRegions(Taught(), empty, {&whole, 1}, {}).value()[0].value().position_metres);
}

TEST(SurveyRegions, AnswersEachBoxInOrderAndLetsABadOneFailAlone) {
  const LabelledFrame labelled = ToysOnATable({.roll_degrees = 200});
  std::vector<Region> regions;
  regions.reserve(labelled.labels.size() + 1);
  for (const ObjectLabel& label : labelled.labels)
    regions.push_back({Widened(label.box, 8, {640, 480})});
  regions.push_back({cv::Rect(700, 0, 50, 50)});
  const auto answers =
      SurveyRegions(Taught(), labelled.frame, regions, {.with_masks = true}).value();
  ASSERT_EQ(answers.size(), 5);
  int oriented = 0;
  for (int i = 0; i < 4; ++i) {
    const SurveyedObject& object = answers[i].value();
    const Pose& truth = *labelled.labels[i].camera_from_object;
    EXPECT_EQ(object.recognition.candidates[0].object_id, labelled.labels[i].instance);
    EXPECT_EQ(object.recognition.box, regions[i].box);
    EXPECT_EQ(object.mask.size(), regions[i].box->size());
    EXPECT_NEAR(cv::boundingRect(object.mask).width, labelled.labels[i].box.width, 5);
    EXPECT_LT(Length(object.position_metres.value() - truth.translation), 0.015);
    oriented += object.orientation && DegreesApart(*object.orientation, truth.rotation) < 15;
  }
  // Here the truck looks alike from several sides.
  EXPECT_GE(oriented, 3);
  EXPECT_TRUE(absl::IsInvalidArgument(answers[4].status()));
  EXPECT_TRUE(absl::IsInvalidArgument(
      SurveyRegions(Taught(), labelled.frame, regions, {.max_objects = 4}).status()));
}

}  // namespace
}  // namespace whatsit
