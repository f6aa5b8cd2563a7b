// Frames with several objects: scenes, and boxes from the caller.

#include <map>
#include <opencv2/core.hpp>
#include <set>

#include "absl/strings/str_format.h"
#include "client/cli/sources/source.h"
#include "core/render/stage.h"
#include "tests/e2e/taught_server.h"

namespace whatsit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::SizeIs;

cv::Point3f PointOf(const Json& json) {
  return cv::Point3d(json["x"].number(), json["y"].number(), json["z"].number());
}

// The first column of a unit quaternion's rotation.
cv::Point3f FrontOf(const Json& orientation) {
  const cv::Point3f v = PointOf(orientation);
  const float w = orientation["w"].number();
  return {1 - 2 * (v.y * v.y + v.z * v.z), 2 * (v.x * v.y + w * v.z), 2 * (v.x * v.z - w * v.y)};
}

class WholeFrames : public TaughtServer {
 protected:
  // Two identical cars and a stranger on a table, as table.csv labels them.
  StagePicture WriteTable() const {
    const Stage stage{.props = {Stand(Object("car"), {0, -0.22F, 0}, 40),
                                Stand(Object("car"), {0, 0, 0}, 200),
                                Stand(Object("stranger"), {0, 0.22F, 0}, 0)}};
    StagePicture picture =
        RenderStage(stage, {.elevation_degrees = kElevationDegrees, .distance_metres = 0.7F});
    WritePng("table.png", picture.frame.rgb);
    cv::Mat1w millimetres;
    picture.frame.depth_metres.convertTo(millimetres, CV_16U, 1000);
    WritePng("depth.png", millimetres);
    WritePng("stranger.png", picture.labels == 3);
    const Camera& camera = *picture.frame.camera;
    const std::string frame = absl::StrFormat("table.png,depth.png,%f,%f,%f,%f", camera.fx,
                                              camera.fy, camera.cx, camera.cy);
    std::string rows = "image,depth,fx,fy,cx,cy,instance,mask,x,y,width,height\n";
    for (const cv::Rect& box : {picture.truths[0].box, picture.truths[1].box}) {
      absl::StrAppendFormat(&rows, "%s,car,,%d,%d,%d,%d\n", frame, box.x, box.y, box.width,
                            box.height);
    }
    Write("table.csv", rows + frame + ",stranger,stranger.png,,,,\n");
    return picture;
  }

  // The mug, the duck and the car in a row.
  std::string WriteRow() const {
    cv::Mat row;
    cv::hconcat(std::vector<cv::Mat>{Photo("mug", 10), Photo("duck", 50), Photo("car", 100)}, row);
    return WritePng("row.png", row);
  }
};

TEST_F(WholeFrames, TwoIdenticalObjectsAndAStrangerGiveThreePlacedResults) {
  const StagePicture picture = WriteTable();
  const std::vector<Json> lines =
      Succeed({"recognize", "--scene", folder_ / "table.csv", "--draw", folder_ / "drawn"});
  ASSERT_THAT(lines, SizeIs(1));
  ASSERT_EQ(lines[0]["objects"].size(), 3);
  std::map<double, Json> from_left;
  for (int i = 0; i < 3; ++i)
    from_left[lines[0]["objects"][i]["box"]["x"].number()] = lines[0]["objects"][i];
  auto found = from_left.begin();
  for (const PropTruth& truth : {picture.truths[0], picture.truths[1]}) {
    const Json& car = (found++)->second;
    EXPECT_EQ(car["instance"].text(), "car");
    EXPECT_LT(cv::norm(PointOf(car["position"]) - truth.camera_from_object.translation), 0.015);
    EXPECT_NEAR(car["extent"]["z"].number(), Object("car").extent_metres.z, 0.01);
    EXPECT_LT(cv::norm(FrontOf(car["orientation"]) -
                       truth.camera_from_object.rotation * cv::Point3f(1, 0, 0)),
              0.15);
    EXPECT_FALSE(car.Has("mask"));
  }
  EXPECT_FALSE(found->second.Has("instance"));
  EXPECT_FALSE(found->second.Has("orientation"));
  EXPECT_TRUE(found->second.Has("position"));

  ASSERT_OK_AND_ASSIGN(const Sighting drawn,
                       cli::LoadSighting({.image = folder_ / "drawn/1-table.png"}));
  EXPECT_GT(cv::norm(drawn.frame.rgb, picture.frame.rgb), 0);
  EXPECT_THAT(Server().Cli({"recognize", "--scene", folder_ / "table.csv"}).out,
              AllOf(HasSubstr("(unknown)"), HasSubstr("position "), HasSubstr("extent "),
                    HasSubstr("orientation ")));
}

TEST_F(WholeFrames, EvalTakesBoxesAndMasksAsTheTruth) {
  WriteTable();
  WriteRow();
  // The car is not labelled, and the ghost is not there.
  const std::string row =
      Write("row.csv",
            "image,instance,x,y,width,height\n"
            "row.png,duck,146,14,96,100\nrow.png,mug,14,14,100,100\nrow.png,duck,0,0,14,14\n");
  const Json scores =
      Succeed({"eval", "--scene", folder_ / "table.csv", row, "--report", folder_ / "r.html"})
          .at(0);
  EXPECT_EQ(scores["scene_count"].number(), 2);
  EXPECT_EQ(scores["answer_count"].number(), 6);
  for (const char* key : {"box_recall", "box_precision", "box_f1"}) {
    EXPECT_NEAR(scores[key].number(), 5.0 / 6, 1e-6) << key;
  }
  EXPECT_NEAR(scores["known_named_rate"].number(), 0.8, 1e-6);
  EXPECT_NEAR(scores["name_precision"].number(), 0.8, 1e-6);
  EXPECT_EQ(scores["stranger_named_rate"].number(), 0);
  EXPECT_THAT(Server().Cli({"eval", "--scene", folder_ / "row.png"}).err,
              HasSubstr("a box or a mask"));
}

TEST_F(WholeFrames, ASceneIsAnsweredOnceWhateverItsRowsSayAndMayBeEmpty) {
  WriteRow();
  WritePng("empty.png", cv::Mat3b(120, 160, cv::Vec3b(40, 90, 160)));
  const std::vector<Json> lines =
      Succeed({"recognize", "--scene",
               Write("a.csv", "image,mask\nrow.png,none.png\nempty.png,\n./row.png,\n")});
  ASSERT_THAT(lines, SizeIs(2));
  std::multiset<std::string> names;
  for (int i = 0; i < lines[0]["objects"].size(); ++i)
    names.insert(lines[0]["objects"][i]["instance"].text());
  EXPECT_THAT(names, testing::ElementsAre("car", "duck", "mug"));
  EXPECT_TRUE(lines[1].Has("objects"));
  EXPECT_EQ(lines[1]["objects"].size(), 0);
}

TEST_F(WholeFrames, ABadRegionFailsAloneAmongThoseOfItsPicture) {
  WriteRow();
  for (const std::string bad : {",0,0,3,3", "none.png,,,,"}) {
    const std::string manifest =
        Write("a.csv", "image,mask,x,y,width,height\nrow.png,,256,0,128,128\nrow.png," + bad +
                           "\nrow.png,,0,0,128,128\n");
    const ProgramResult result = Server().Cli({"recognize", "--json", manifest});
    EXPECT_THAT(result.err, HasSubstr("1 of 3 inputs failed"));
    const std::vector<Json> lines = Json::Lines(result.out);
    ASSERT_THAT(lines, SizeIs(3));
    EXPECT_EQ(lines[0]["objects"].size(), 1);
    EXPECT_EQ(lines[0]["objects"][0]["instance"].text(), "car");
    EXPECT_THAT(lines[1]["error"].text(), HasSubstr("line 3"));
    EXPECT_EQ(lines[2]["objects"][0]["instance"].text(), "mug");
  }
}

TEST_F(WholeFrames, UpUndoesTheCamerasRoll) {
  cv::Mat rolled;
  cv::rotate(Photo("duck", 70), rolled, cv::ROTATE_90_CLOCKWISE);
  const Json object =
      Succeed({"recognize", WritePng("a.png", rolled), "--up", "8,0,-5.6"}).at(0)["objects"][0];
  EXPECT_EQ(object["instance"].text(), "duck");
  EXPECT_NEAR(object["angle_degrees"].number(), 70, 8);
}

}  // namespace
}  // namespace whatsit
