#include "tests/e2e/taught_server.h"

#include <map>
#include <opencv2/imgproc.hpp>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/files.h"
#include "core/codec/encode.h"
#include "core/render/turntable.h"
#include "tests/support/videos.h"

namespace whatsit {

const SyntheticObject& TaughtServer::Object(const std::string& name) {
  static const std::map<std::string, SyntheticObject> objects = {
      {"mug", MakeSyntheticObject(1, 0, 0)},
      {"car", MakeSyntheticObject(1, 1, 0)},
      {"duck", MakeSyntheticObject(1, 3, 0)},
      {"théière", MakeSyntheticObject(1, 6, 0)},
      {"stranger", MakeSyntheticObject(1, 11, 0)}};
  return objects.at(name);
}

cv::Mat3b TaughtServer::Photo(const std::string& name, float angle_degrees) {
  return RenderOnTurntable(Object(name), {angle_degrees, kElevationDegrees}).frame.rgb;
}

void TaughtServer::Teach(const ServerProcess& server, const TemporaryFolder& folder) {
  const auto teapot = [](int i) { return Photo("théière", 15.0F * i); };
  ASSERT_OK(WriteVideo(folder / "cw/théière/take one.MP4", {24, teapot}));
  for (const char* clutter : {"cw/.DS_Store", "cw/duck/Thumbs.db", "cw/duck/._frame 1.PNG"}) {
    ASSERT_OK(cli::WriteFile(folder / clutter, "clutter"));
  }
  for (int i = 0; i < 18; ++i) {
    const std::string name = absl::StrCat("cw/duck/frame ", i + 1, i % 2 == 0 ? ".PNG" : ".png");
    ASSERT_OK(cli::WriteFile(folder / name, *EncodePng(Photo("duck", 20.0F * i))));
  }
  Succeed({"add", folder / "cw", "--turntable", "cw"}, server);

  // 1.8 s in all, of which the first half has twice the frames of the second.
  const auto time = [](int i) { return i < 18 ? 50 * i : 100 * i - 900; };
  const auto car = [&](int i) { return Photo("car", -0.2F * time(i)); };
  ASSERT_OK(WriteVideo(folder / "car.mov", {.frame_count = 27,
                                            .frame = car,
                                            .milliseconds = time,
                                            .encoder = "libx265",
                                            .is_portrait = true}));
  Succeed({"add", folder / "car.mov", "--instance", "car", "--turntable", "ccw"}, server);

  const auto mug = [](int i) {
    const int view = i / 3;
    cv::Mat3b rgb = Photo("mug", 20.0F * view);
    if (i % 3 == 2) cv::blur(rgb.clone(), rgb, {11, 3});
    return rgb;
  };
  ASSERT_OK(WriteVideo(folder / "mug.mp4", {54, mug}));
  Succeed({"add", folder / "mug.mp4", "--instance", "mug", "--train"}, server);
}

const ServerProcess& TaughtServer::Server() {
  static const TemporaryFolder folder;
  static const std::unique_ptr<ServerProcess> server = [] {
    std::unique_ptr<ServerProcess> started = ServerProcess::Start(folder / "data").value();
    Teach(*started, folder);
    return started;
  }();
  return *server;
}

std::vector<Json> TaughtServer::Succeed(std::vector<std::string> arguments,
                                        const ServerProcess& server) {
  arguments.emplace_back("--json");
  const ProgramResult result = server.Cli(arguments);
  EXPECT_EQ(result.exit_status, 0) << result.err;
  EXPECT_THAT(result.err, testing::Not(testing::HasSubstr("whatsit:")));
  return Json::Lines(result.out);
}

std::string TaughtServer::Write(const std::string& name, const std::string& bytes) const {
  EXPECT_OK(cli::WriteFile(folder_ / name, bytes));
  return folder_ / name;
}

std::string TaughtServer::WritePng(const std::string& name, const cv::Mat& samples) const {
  return Write(name, *EncodePng(samples));
}

}  // namespace whatsit
