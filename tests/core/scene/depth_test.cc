// Cutting out, straightening and measuring by depth, against the truth of rendered stages.

#include <gtest/gtest.h>

#include <map>
#include <opencv2/imgproc.hpp>

#include "core/render/turntable.h"
#include "core/scene/depth_segmentation.h"
#include "core/scene/extent.h"
#include "core/scene/locate.h"
#include "core/scene/pinhole.h"
#include "tests/support/labelled_frames.h"

namespace whatsit {
namespace {

const cv::Rect kWhole(0, 0, 640, 480);

// Mug, car, box, duck, bottle and so on.
const SyntheticObject& Thing(int kind) {
  static std::map<int, SyntheticObject> things;
  return things.try_emplace(kind, MakeSyntheticObject(7, kind, 0)).first->second;
}

SyntheticObject Brick(const cv::Point3f& size, const cv::Vec3b& rgb) {
  return {.parts = {{Box(size), {cv::Mat3b(1, 1, rgb)}}},
          .extent_metres = size,
          .radius_metres = Length(size) / 2};
}

std::vector<SurveyedObject> Bodies(const Frame& frame) {
  const Room room(frame);
  const DepthSegmentation segmentation(frame, room, {{0, 0}, frame.rgb.size()});
  std::map<int, std::vector<int>> bodies;
  for (int piece = 0; piece < std::ssize(segmentation.pieces()); ++piece) {
    if (!segmentation.pieces()[piece].doubtful)
      bodies[segmentation.pieces()[piece].body].push_back(piece);
  }
  std::vector<SurveyedObject> objects;
  for (const auto& [number, pieces] : bodies) {
    const cv::Rect box = segmentation.OutlineOf(pieces).box;
    if (!box.empty()) objects.push_back({{.box = box, .candidates = {{}}}});
  }
  return objects;
}

void ExpectJustTheLabelled(const LabelledFrame& labelled) {
  SurveyScore score;
  score.Add(labelled.labels, Bodies(labelled.frame));
  EXPECT_EQ(score.found, score.labelled);
  EXPECT_EQ(score.reported, score.labelled);
}

// Of what the features see.
double Overlap(const Cutout& a, const Cutout& b) {
  const cv::Mat1b first = NormaliseScale(a, 64).coverage;
  const cv::Mat1b second = NormaliseScale(b, 64).coverage;
  return cv::sum(cv::min(first, second))[0] / cv::sum(cv::max(first, second))[0];
}

TEST(DepthSegmentation, FindsWhatStandsOnATableAtAnyRollAndWithoutIntrinsics) {
  const std::vector<SyntheticObject> things = {Thing(0), Thing(2), Thing(4), Thing(7)};
  const Stage stage = Arrange(Furniture::kTable, things, Random(1));
  for (const float roll : {0.F, 70.F, 180.F}) {
    SCOPED_TRACE(roll);
    LabelledFrame labelled = Photograph(stage, {.roll_degrees = roll}, Random(2));
    ExpectJustTheLabelled(labelled);
    labelled.frame.camera.reset();
    ExpectJustTheLabelled(labelled);
  }
}

TEST(DepthSegmentation, TellsAShelfsBoardsFromItsWallAtAnyRoll) {
  const std::vector<SyntheticObject> things = {Thing(0), Thing(2), Thing(4), Thing(7)};
  const Stage stage = Arrange(Furniture::kShelf, things, Random(1));
  for (const float roll : {0.F, 90.F, 200.F}) {
    SCOPED_TRACE(roll);
    const LabelledFrame labelled =
        Photograph(stage, {10, 20, 1.1F, {0, 0, 0.25F}, roll}, Random(2));
    ExpectJustTheLabelled(labelled);
    const Room room(labelled.frame);
    const cv::Point3f up = labelled.labels[0].camera_from_object->rotation * cv::Point3f(0, 0, 1);
    EXPECT_GT(DepthSegmentation(labelled.frame, room, kWhole).up().value().dot(up),
              std::cos(Radians(1)));
  }
}

TEST(DepthSegmentation, PartsObjectsThatTouchOrAreStacked) {
  const SyntheticObject flat = Brick({0.16F, 0.2F, 0.05F}, {200, 40, 40});
  const SyntheticObject tall = Brick({0.06F, 0.08F, 0.14F}, {40, 60, 200});
  ExpectJustTheLabelled(
      Photograph({.props = {Stand(flat, {}, 0), Stand(Thing(7), {0, -0.03F, 0.05F}, 0),
                            Stand(tall, {0, 0.14F, 0}, 0)}},
                 {.azimuth_degrees = -20}, Random(1)));
}

TEST(DepthSegmentation, JoinsTheEndsOfAnObjectThatAnotherHidesInTheMiddle) {
  const SyntheticObject wide = Brick({0.05F, 0.26F, 0.08F}, {200, 40, 40});
  const SyntheticObject tall = Brick({0.05F, 0.07F, 0.26F}, {40, 60, 200});
  ExpectJustTheLabelled(Photograph(
      {.props = {Stand(wide, {-0.06F, 0, 0}, 0), Stand(tall, {0.06F, 0, 0}, 0)}}, {}, Random(1)));
}

TEST(DepthSegmentation, KeepsAnObjectWholeWhoseMiddleOrTopReturnsNoDepth) {
  const Stage stage{.props = {Stand(Thing(7), {}, 0)}};
  for (const int fifth : {0, 2}) {
    LabelledFrame labelled = Photograph(stage, {.distance_metres = 0.7F}, Random(1));
    const cv::Rect box = labelled.labels[0].box;
    labelled.frame.depth_metres(
        {box.x, box.y + box.height * fifth / 5, box.width, box.height / 4}) = 0;
    const std::vector<SurveyedObject> found = Bodies(labelled.frame);
    ASSERT_EQ(found.size(), 1) << fifth;
    EXPECT_NEAR(found[0].recognition.box.height, box.height, 4) << fifth;
  }
}

TEST(LocateObject, CutsAnObjectOutOfALooseBoxByDepth) {
  const StagePicture picture =
      RenderStage({.props = {Stand(Thing(0), {}, 0), Stand(Thing(2), {-0.14F, 0.05F, 0}, 20)}},
                  {.distance_metres = 0.6F});
  const Frame frame = WithSensorNoise(picture.frame, Random(1));
  const cv::Rect box = picture.truths[0].box;
  const cv::Rect loose = Widened(box, 15, kWhole.size());
  EXPECT_GT(Overlap(LocateObject({frame, {loose}}, loose),
                    LocateObject({frame, {.mask = picture.labels == 1}}, box)),
            0.9);
}

TEST(LocateObject, ShowsARolledObjectAtThePicturesEdgeAsATurntableDoes) {
  for (const bool up_given : {true, false}) {
    StagePicture picture = RenderStage({.props = {Stand(Thing(3), {0, 0.3F, 0}, 50)}},
                                       {.distance_metres = 0.8F, .roll_degrees = 160});
    if (up_given) {
      picture.frame.depth_metres.release();
    } else {
      picture.frame.up.reset();
    }
    const auto& [angle, elevation] = picture.truths[0].viewpoint;
    const Sighting taught = RenderOnTurntable(Thing(3), {*angle, *elevation});
    EXPECT_GT(
        Overlap(LocateObject({picture.frame, {.mask = picture.labels == 1}}, picture.truths[0].box),
                LocateObject(taught, cv::boundingRect(taught.region.mask))),
        0.88)
        << up_given;
  }
}

TEST(LocateObject, KeepsThePicturesRollWhenLookingStraightDown) {
  const StagePicture picture =
      RenderStage({.props = {Stand(Thing(1), {0.03F, 0.04F, 0}, 30)}}, {.elevation_degrees = 90});
  const Cutout as_seen{picture.frame.rgb, picture.labels == 1, picture.truths[0].box};
  EXPECT_GT(Overlap(LocateObject({picture.frame, {.mask = as_seen.mask}}, as_seen.box), as_seen),
            0.9);
}

// The camera and the depth agree if the points that they give together have not moved.
TEST(LocateObject, KeepsDepthAndCameraTrueThroughTrimmingAndStraightening) {
  Sighting sighting = RenderOnTurntable(Thing(8), {.size = {400, 300}, .backdrop = {30, 70, 190}});
  const auto distance = [](const Cutout& cutout) {
    const std::vector<cv::Point3f> points = SurfacePoints(
        {cutout.box, cutout.mask(cutout.box)}, cutout.depth_metres, cutout.camera.value());
    float sum = 0;
    for (const cv::Point3f& point : points) sum += Length(point);
    return std::pair(sum / points.size(), cutout.box.width / cutout.camera->fx);
  };
  const auto [metres, radians] =
      distance(LocateObject(sighting, cv::boundingRect(sighting.region.mask)));
  sighting.region = {};
  for (const std::optional<cv::Vec3f>& up : {std::optional<cv::Vec3f>(), {{0, 1, 0}}}) {
    sighting.frame.up = up;
    const auto [found_metres, found_radians] = distance(LocateObject(sighting, {0, 0, 400, 300}));
    EXPECT_NEAR(found_metres, metres, 0.002);
    EXPECT_NEAR(found_radians / radians, 1, 0.04);
  }
}

TEST(LocateObject, GivesNoDepthWhoseScaleAReductionHasHidden) {
  for (const int side : {100, 400}) {
    Sighting sighting = RenderOnTurntable(Thing(8), {.size = {side, side}});
    sighting.frame.camera.reset();
    sighting.frame.up = cv::Vec3f(1, 0, 0);
    const Cutout cutout = LocateObject(sighting, cv::boundingRect(sighting.region.mask));
    EXPECT_FALSE(cutout.camera);
    EXPECT_EQ(cutout.depth_metres.empty(), side == 400);
  }
}

TEST(LocateObject, CopesWithAnyDepthInATinyPicture) {
  cv::RNG random(1);
  for (const cv::Size size : {cv::Size(12, 12), {1, 500}, {3000, 2}, {40, 40}}) {
    for (const float farthest : {0.F, 1e-30F, 1.F, 1e30F}) {
      Frame frame{cv::Mat3b(size, cv::Vec3b(90, 90, 90)), cv::Mat1f(size)};
      random.fill(frame.depth_metres, cv::RNG::UNIFORM, 0.99 * farthest, farthest);
      EXPECT_EQ(LocateObject({frame}, {{0, 0}, size}).box.size(), size) << farthest;
    }
  }
}

std::vector<ViewSpans> MeasureRing(const SyntheticObject& object, bool with_angles) {
  std::vector<ViewSpans> views;
  for (int angle = 10; angle < 360; angle += 30) {
    const Sighting view = RenderOnTurntable(object, {1.F * angle, 30});
    const Viewpoint viewpoint{with_angles ? std::optional(1.F * angle) : std::nullopt, 30};
    views.push_back(
        MeasureView(LocateObject(view, cv::boundingRect(view.region.mask)), viewpoint).value());
  }
  return views;
}

TEST(ObjectExtent, IsThatOfTheWholeObjectAlongItsOwnAxes) {
  for (const int kind : {0, 1, 2, 4, 9}) {
    const cv::Vec3f error =
        ObjectExtent(MeasureRing(Thing(kind), true)).value() - Thing(kind).extent_metres;
    EXPECT_LT(cv::norm(error, cv::NORM_INF), 0.007) << kind << error;
  }
}

TEST(ObjectExtent, PutsTheLongerSideFirstWithoutAngles) {
  const SyntheticObject brick = Brick({0.06F, 0.15F, 0.1F}, {200, 40, 40});
  EXPECT_LT(
      Length(ObjectExtent(MeasureRing(brick, false)).value() - cv::Point3f(0.15F, 0.06F, 0.1F)),
      0.012);
}

TEST(ObjectExtent, IsAbsentIfNothingTellsWhichWayIsUp) {
  const Sighting view = RenderOnTurntable(Thing(2), {});
  EXPECT_FALSE(
      MeasureView(LocateObject(view, cv::boundingRect(view.region.mask)), {.angle_degrees = 0}));
  EXPECT_FALSE(ObjectExtent({}));
}

}  // namespace
}  // namespace whatsit
