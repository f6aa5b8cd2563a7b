// Stands in for a camera in the demo, and joins the demo's annotated pictures into one.

#include <array>
#include <deque>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "client/cli/sources/files.h"
#include "client/cli/sources/source.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/render/stage.h"
#include "core/render/turntable.h"

namespace whatsit {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kSeed = 2011;
constexpr int kSide = 224;
constexpr int kTaughtStepDegrees = 15;
constexpr float kElevationDegrees = 30;

struct Pick {
  int category;
  int instance;
  int asked_degrees;  // Between two taught angles.
};

// The first ones come in pairs of look-alikes.
constexpr auto kTaught = std::to_array<Pick>({{0, 0, 9},
                                              {0, 1, 187},
                                              {1, 0, 38},
                                              {1, 1, 127},
                                              {2, 0, 220},
                                              {2, 1, 34},
                                              {3, 0, 67},
                                              {5, 0, 305},
                                              {6, 0, 158},
                                              {9, 0, 292}});
constexpr auto kStrangers = std::to_array<Pick>({{11, 0, 30}, {17, 0, 30}});

// On the table, whose x points at the camera.
struct Place {
  Pick pick;
  cv::Point3f base_metres;
};

// The first two are identical, and the last is a stranger.
const auto kTable = std::to_array<Place>({{{1, 0, 320}, {0.1F, -0.2F, 0}},
                                          {{1, 0, 110}, {0.1F, 0.19F, 0}},
                                          {{3, 0, 40}, {0.12F, 0, 0}},
                                          {{6, 0, 280}, {-0.2F, -0.3F, 0}},
                                          {{0, 1, 80}, {-0.2F, 0.02F, 0}},
                                          {{11, 0, 20}, {-0.14F, 0.27F, 0}}});

absl::Status WritePng(const fs::path& path, const cv::Mat& samples) {
  ASSIGN_OR_RETURN(const std::string bytes, EncodePng(samples));
  return cli::WriteFile(path, bytes);
}

// Writes pictures into one folder, and lists them in a manifest beside it.
class Album {
 public:
  explicit Album(fs::path folder) : folder_(std::move(folder)) {}

  absl::Status Photograph(const Pick& pick, int angle_degrees) {
    const SyntheticObject object = MakeSyntheticObject(kSeed, pick.category, pick.instance);
    const TurntableShot shot{.angle_degrees = static_cast<float>(angle_degrees),
                             .elevation_degrees = kElevationDegrees,
                             .size = {kSide, kSide},
                             .backdrop = {160, 215, 220}};
    const std::string file = absl::StrFormat("%s_at_%03d.png", object.instance, angle_degrees);
    absl::StrAppendFormat(&manifest_, "%s/%s,%s,%s,%d\n", folder_.filename().string(), file,
                          object.category, object.instance, angle_degrees);
    return WritePng(folder_ / file, RenderOnTurntable(object, shot).frame.rgb);
  }

  absl::Status WriteManifest() const {
    return cli::WriteFile(folder_.string() + ".csv", manifest_);
  }

 private:
  fs::path folder_;
  std::string manifest_ = "image,category,instance,angle\n";
};

// One frame of an RGB-D camera, with its manifest.
absl::Status PhotographTable(const fs::path& folder) {
  std::deque<SyntheticObject> objects;
  Stage stage;
  for (const auto& [pick, base_metres] : kTable) {
    objects.push_back(MakeSyntheticObject(kSeed, pick.category, pick.instance));
    stage.props.push_back(Stand(objects.back(), base_metres, -pick.asked_degrees));
  }
  const StageShot shot{
      .elevation_degrees = kElevationDegrees, .distance_metres = 0.75F, .size = {960, 540}};
  const Frame frame = WithSensorNoise(RenderStage(stage, shot).frame, Random(kSeed));
  cv::Mat1w millimetres;
  frame.depth_metres.convertTo(millimetres, CV_16U, 1000);
  RETURN_IF_ERROR(WritePng(folder / "table.png", frame.rgb));
  RETURN_IF_ERROR(WritePng(folder / "table-depth.png", millimetres));
  const Camera& camera = *frame.camera;
  return cli::WriteFile(
      folder / "table.csv",
      absl::StrFormat("image,depth,fx,fy,cx,cy\ntable.png,table-depth.png,%g,%g,%g,%g\n", camera.fx,
                      camera.fy, camera.cx, camera.cy));
}

absl::Status RenderPictures(const fs::path& folder) {
  Album taught(folder / "taught");
  Album asked(folder / "asked");
  for (const Pick& pick : kTaught) {
    for (int angle = 0; angle < 360; angle += kTaughtStepDegrees) {
      RETURN_IF_ERROR(taught.Photograph(pick, angle));
    }
    RETURN_IF_ERROR(asked.Photograph(pick, pick.asked_degrees));
  }
  for (const Pick& pick : kStrangers) RETURN_IF_ERROR(asked.Photograph(pick, pick.asked_degrees));
  RETURN_IF_ERROR(PhotographTable(folder));
  RETURN_IF_ERROR(taught.WriteManifest());
  return asked.WriteManifest();
}

absl::Status JoinPictures(const fs::path& folder, const fs::path& sheet_file) {
  constexpr int kColumns = 4;
  constexpr int kGap = 6;
  constexpr int kPitch = kSide + kGap;
  ASSIGN_OR_RETURN(const cli::Source source, cli::ReadSource(folder));
  const int count = static_cast<int>(source.inputs.size());
  cv::Mat3b sheet((count + kColumns - 1) / kColumns * kPitch + kGap, kColumns * kPitch + kGap,
                  cv::Vec3b(255, 255, 255));
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const Sighting picture, cli::LoadSighting(source.inputs[i]));
    if (picture.frame.rgb.size() != cv::Size(kSide, kSide)) {
      return absl::InvalidArgumentError(source.inputs[i].name +
                                        " is not one of the demo's pictures");
    }
    const cv::Rect cell(i % kColumns * kPitch + kGap, i / kColumns * kPitch + kGap, kSide, kSide);
    picture.frame.rgb.copyTo(sheet(cell));
  }
  return WritePng(sheet_file, sheet);
}

absl::Status Run(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == "render") return RenderPictures(words[1]);
  if (words.size() == 3 && words[0] == "join") return JoinPictures(words[1], words[2]);
  return absl::InvalidArgumentError("Usage: whatsit-demo-pictures render FOLDER | join FOLDER PNG");
}

}  // namespace
}  // namespace whatsit

int main(int argc, char** argv) {
  const absl::Status status = whatsit::Run({argv + 1, argv + argc});
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
