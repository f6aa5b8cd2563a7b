// Teaching from videos, asking about them and watching them.

#include <filesystem>
#include <opencv2/core.hpp>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/files.h"
#include "core/base/angles.h"
#include "tests/e2e/taught_server.h"
#include "tests/support/videos.h"

namespace whatsit {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

class Videos : public TaughtServer {
 protected:
  std::string Record(const std::string& name, const Film& film) const {
    EXPECT_OK(WriteVideo(folder_ / name, film));
    return folder_ / name;
  }
};

TEST_F(Videos, TurntablesTeachAnglesWithTheRightSign) {
  for (const char* name : {"théière", "car", "duck"}) {
    for (const float angle : {37.0F, 128.0F, 251.0F}) {
      const std::string photo = WritePng("photo.png", Photo(name, angle));
      const Json object = Succeed({"recognize", photo}).at(0)["objects"][0];
      EXPECT_EQ(object["instance"].text(), name);
      EXPECT_LT(DegreesBetween(object["angle_degrees"].number(), angle), 6) << name << angle;
    }
  }
}

TEST_F(Videos, AFramesAngleComesFromItsTimeAndNotItsNumber) {
  const Json views = Succeed({"objects", "show", "car"}).at(0)["views"];
  ASSERT_EQ(views.size(), 27);
  for (int i = 0; i < views.size(); ++i) {
    const float turned_degrees = i < 18 ? 10 * i : 20 * i - 180;
    EXPECT_LT(DegreesBetween(views[i]["angle_degrees"].number(), -turned_degrees), 0.1) << i;
  }
}

TEST_F(Videos, AHandHeldOneTeachesEachViewOnceAndNoAngle) {
  const Json mug = Succeed({"objects", "show", "mug"}).at(0);
  EXPECT_GE(mug["view_count"].number(), 14);
  EXPECT_LE(mug["view_count"].number(), 18);
  const Json object =
      Succeed({"recognize", WritePng("a.png", Photo("mug", 70))}).at(0)["objects"][0];
  EXPECT_EQ(object["instance"].text(), "mug");
  EXPECT_FALSE(object.Has("angle_degrees"));
}

TEST_F(Videos, ARejectedFrameOfAFolderShiftsNoOthersAngle) {
  for (int i = 0; i < 4; ++i)
    WritePng(absl::StrCat("car/", 8 + i, ".png"), Photo("car", 90.0F * i));
  std::filesystem::resize_file(folder_ / "car/9.png", 500);
  ASSERT_OK_AND_ASSIGN(const auto empty, ServerProcess::Start(folder_ / "data"));
  EXPECT_THAT(empty->Cli({"add", folder_ / "car", "--turntable", "cw"}).err,
              HasSubstr("1 of 4 inputs failed"));
  const Json views = Succeed({"objects", "show", "car"}, *empty).at(0)["views"];
  std::vector<double> angles(views.size());
  for (int i = 0; i < views.size(); ++i) angles[i] = views[i]["angle_degrees"].number();
  EXPECT_THAT(angles, testing::UnorderedElementsAre(0, 180, 270));
}

TEST_F(Videos, RecognizeAnswersEachFrameAndGoesOnPastATruncatedOne) {
  const std::string video = Record("car.mp4", {12, [](int i) { return Photo("car", 30.0F * i); }});
  const std::string bytes = *cli::ReadFile(video);
  const std::string cut = Write("cut.mp4", bytes.substr(0, bytes.size() / 2));
  const ProgramResult result = Server().Cli({"recognize", "--json", cut, video});
  EXPECT_EQ(result.exit_status, 1);
  const std::vector<Json> lines = Json::Lines(result.out);
  ASSERT_THAT(lines, SizeIs(13));
  EXPECT_THAT(lines[0]["error"].text(), HasSubstr("cut.mp4: the video is truncated"));
  for (int i = 0; i < 12; ++i) {
    const Json& line = lines[i + 1];
    EXPECT_EQ(line["image"].text(), video);
    EXPECT_EQ(line["frame"].number(), i);
    EXPECT_NEAR(line["seconds"].number(), 0.04 * i, 1e-3);
    // Nearer to its own frame than to the next.
    EXPECT_LT(DegreesBetween(line["objects"][0]["angle_degrees"].number(), 30 * i), 15) << i;
  }
  EXPECT_THAT(Server().Cli({"add", cut, "--instance", "car"}).err, HasSubstr("is truncated"));
}

TEST_F(Videos, WatchLosesNoFrameOfAFolderAndDrawsEach) {
  for (int i = 0; i < 12; ++i)
    WritePng(absl::StrCat("frames/", i, ".png"), Photo("duck", 30.0F * i));
  const std::vector<Json> lines =
      Succeed({"watch", folder_ / "frames", "--draw", folder_ / "drawn"});
  ASSERT_THAT(lines, SizeIs(12));
  for (int i = 0; i < 12; ++i) {
    EXPECT_EQ(lines[i]["frame"].number(), i);
    EXPECT_LT(DegreesBetween(lines[i]["objects"][0]["angle_degrees"].number(), 30 * i), 8);
  }
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder_ / "drawn")), 12);
}

TEST_F(Videos, WatchWhenStillAnswersOnceForEachChange) {
  const auto frame = [](int i) {
    return i < 6 ? Photo("duck", 0) : Photo("car", 40.0F * std::min(i, 11));
  };
  const std::vector<Json> lines =
      Succeed({"watch", Record("swap.mp4", {20, frame}), "--when-still"});
  ASSERT_THAT(lines, SizeIs(2));
  EXPECT_EQ(lines[0]["objects"][0]["instance"].text(), "duck");
  EXPECT_EQ(lines[1]["objects"][0]["instance"].text(), "car");
  EXPECT_GT(lines[1]["frame"].number(), 11);
}

// The answers to all frames would not fit the pipe, so the signal comes before the end.
TEST_F(Videos, AnInterruptEndsAWatchCleanly) {
  constexpr int kFrames = 400;
  const cv::Mat3b photo = Photo("duck", 0);
  const std::string video = Record("long.mp4", {kFrames, [&](int) { return cv::Mat3b(photo); }});
  constexpr char kScript[] = R"(mkfifo "$3"; "$0" --json --server "$1" watch "$2" >"$3" &
                                { read -r first; kill -INT $!; cat; } <"$3"; wait $!)";
  const ProgramResult result = RunProgram(
      {"/bin/sh", "-c", kScript, WHATSIT_CLI, Server().address(), video, folder_ / "pipe"});
  EXPECT_EQ(result.exit_status, 0);
  EXPECT_EQ(result.err, "");
  EXPECT_LT(Json::Lines(result.out).size(), kFrames - 1);
}

TEST_F(Videos, TheHelperIsFoundThroughALinkAndNamedWhenItIsMissing) {
  const std::string video = Record("a.mp4", {2, [](int) { return Photo("duck", 0); }});
  std::filesystem::create_symlink(WHATSIT_CLI, folder_ / "link");
  std::filesystem::copy(WHATSIT_CLI, folder_ / "copy");
  const auto run = [&](const char* program) {
    return RunProgram({folder_ / program, "--server", Server().address(), "recognize", video});
  };
  EXPECT_EQ(run("link").exit_status, 0);
  EXPECT_THAT(run("copy").err, HasSubstr("cannot start " + folder_ / "whatsit-video"));
}

}  // namespace
}  // namespace whatsit
