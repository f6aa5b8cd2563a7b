#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <opencv2/core.hpp>
#include <thread>

#include "client/cli/sources/files.h"
#include "client/cli/video/helper/decoder.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"
#include "tests/support/videos.h"

namespace whatsit::cli {
namespace {

using testing::SizeIs;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

const cv::Vec3b kOrange(230, 90, 30);

// 64x96, orange in its top left corner, and elsewhere of a grey that tells its index.
cv::Mat3b Numbered(int index) {
  cv::Mat3b rgb(96, 64, cv::Vec3b::all(20 + index % 25 * 8));
  rgb(cv::Rect(0, 0, 32, 32)) = kOrange;
  return rgb;
}

int NumberOf(const VideoFrame& frame) { return cvRound((frame.rgb(80, 48)[1] - 20) / 8.0); }

class Video : public testing::Test {
 protected:
  Video() { socketpair(AF_UNIX, SOCK_STREAM, 0, sockets_.data()); }
  ~Video() override { std::ranges::for_each(sockets_, close); }

  FrameChannel ours() const { return FrameChannel(sockets_[0]); }
  FrameChannel helpers() const { return FrameChannel(sockets_[1]); }

  std::string Make(const std::string& name, const Film& film) const {
    EXPECT_OK(WriteVideo(folder_ / name, film));
    return folder_ / name;
  }

  absl::StatusOr<std::vector<VideoFrame>> Read(const std::string& path, int max_frames = 0) const {
    ASSIGN_OR_RETURN(const Recording video, DecodeFile(path, max_frames));
    const std::jthread sender([&] {
      EXPECT_OK(helpers().SendEnd(
          SendRecording(*video.frames, video.length_seconds, max_frames, helpers())));
    });
    for (std::vector<VideoFrame> frames;;) {
      ASSIGN_OR_RETURN(const std::optional<VideoFrame> frame, ours().Receive());
      if (!frame) return frames;
      frames.push_back(*frame);
    }
  }

  void ExpectEveryFrame(const std::string& name, const Film& film) const {
    SCOPED_TRACE(name);
    ASSERT_OK_AND_ASSIGN(const std::vector<VideoFrame> frames, Read(Make(name, film)));
    ASSERT_THAT(frames, SizeIs(film.frame_count));
    for (int i = 0; i < film.frame_count; ++i) {
      ASSERT_EQ(frames[i].rgb.size(), cv::Size(64, 96));
      EXPECT_EQ(NumberOf(frames[i]), i % 25);
      EXPECT_LT(cv::norm(cv::Vec3d(frames[i].rgb(12, 12)) - cv::Vec3d(kOrange)), 7);
      EXPECT_NEAR(frames[i].seconds, film.milliseconds(i) / 1000.0, 1e-3);
      EXPECT_NEAR(frames[i].progress,
                  1.0 * film.milliseconds(i) / film.milliseconds(film.frame_count), 0.01);
    }
  }

  TemporaryFolder folder_;
  std::array<int, 2> sockets_{};
};

TEST_F(Video, GivesEveryFrameUprightOnTimeAndInItsColours) {
  ExpectEveryFrame("a.mp4", {20, Numbered});
  ExpectEveryFrame("a.mkv", {20, Numbered});
  ExpectEveryFrame("a.avi", {20, Numbered});
  ExpectEveryFrame("portrait.mp4", {.frame_count = 20, .frame = Numbered, .is_portrait = true});
  ExpectEveryFrame(
      "hevc.mov",
      {.frame_count = 20, .frame = Numbered, .encoder = "libx265", .is_portrait = true});
}

TEST_F(Video, KeepsTimeWhenTheFrameRateVaries) {
  const auto slowing = [](int i) { return i < 20 ? 20 * i : 400 + 65 * (i - 20); };
  ExpectEveryFrame("a.mp4", {40, Numbered, slowing});
}

TEST_F(Video, LeavesOutWhatWasTrimmedOff) {
  const auto trimmed = [](int i) { return 40 * (i - 10); };
  ASSERT_OK_AND_ASSIGN(const auto frames, Read(Make("a.mov", {20, Numbered, trimmed})));
  ASSERT_THAT(frames, SizeIs(10));
  EXPECT_EQ(NumberOf(frames[0]), 10);
  EXPECT_NEAR(frames[5].progress, 0.5, 0.01);
}

TEST_F(Video, ThinsALongOneEvenlyAndKeepsEachFramesTime) {
  for (const int key_interval : {10, 1000}) {
    const Film film{.frame_count = 400, .frame = Numbered, .frames_per_key_frame = key_interval};
    ASSERT_OK_AND_ASSIGN(const auto frames, Read(Make("a.mp4", film), 20));
    ASSERT_THAT(frames, SizeIs(20));
    for (int i = 0; i < 20; ++i) {
      EXPECT_NEAR(frames[i].progress, (i + 0.5) / 20, 0.51 / 20);
      EXPECT_EQ(NumberOf(frames[i]), cvRound(frames[i].seconds / 0.04) % 25);
    }
  }
}

cv::Mat3b Noise(int index) {
  cv::Mat3b rgb(64, 64);
  cv::RNG(index + 1).fill(rgb, cv::RNG::UNIFORM, 0, 256);
  return rgb;
}

TEST_F(Video, RefusesATruncatedFileBeforeItsFirstFrame) {
  for (const std::string& path :
       {Make("a.mp4", {30, Noise}), Make("a.mkv", {30, Noise}), Make("a.avi", {30, Noise}),
        Make("b.mp4", {.frame_count = 30, .frame = Noise, .index_first = true})}) {
    const uintmax_t size = std::filesystem::file_size(path);
    for (int percent = 80; percent >= 0; percent -= 10) {
      std::filesystem::resize_file(path, size * percent / 100);
      EXPECT_THAT(DecodeFile(path, 0), FailsWith(kInvalid, "truncated")) << path << " " << percent;
    }
  }
}

TEST_F(Video, RefusesDamageInTheMiddle) {
  const std::string path = Make("a.mp4", {30, Noise});
  std::string bytes = *ReadFile(path);
  std::fill_n(bytes.begin() + bytes.size() / 2, bytes.size() / 10, 0);
  ASSERT_OK(WriteFile(path, bytes));
  EXPECT_THAT(Read(path), FailsWith(kInvalid, "damaged after"));
}

TEST_F(Video, TakesANameForAFileAndFollowsNoPlaylist) {
  Make("real.mp4", {3, Numbered});
  ASSERT_OK(WriteFile(folder_ / "list.mp4", "ffconcat version 1.0\nfile real.mp4\n"));
  EXPECT_THAT(Read(folder_ / "list.mp4"), FailsWith(kInvalid, "is not MP4, MOV"));
  EXPECT_THAT(Read("file:" + folder_ / "real.mp4"), FailsWith(kInvalid, "No such file"));

  Make("concat:take 1.mp4", {5, Numbered});
  const std::filesystem::path earlier = std::filesystem::current_path();
  std::filesystem::current_path(folder_.path());
  EXPECT_THAT(Read("concat:take 1.mp4").value_or(std::vector<VideoFrame>()), SizeIs(5));
  std::filesystem::current_path(earlier);
}

// Ten frames, a second apart. The listener asks just before frames 3 and 7 are taken.
class TenFrameCamera : public FrameSource {
 public:
  explicit TenFrameCamera(FrameChannel listener) : listener_(listener) {}

  absl::StatusOr<bool> Advance() override {
    ++index_;
    if (index_ == 3 || index_ == 7) listener_.Request();
    return index_ < 10;
  }
  double Seconds() const override { return index_; }
  absl::StatusOr<cv::Mat3b> Pixels() override { return cv::Mat3b(cv::Mat3b::zeros(2, 2)); }

 private:
  FrameChannel listener_;
  int index_ = -1;
};

TEST_F(Video, ACameraGivesOnlyFreshFramesAndSaysWhenItStops) {
  TenFrameCamera camera(ours());
  ASSERT_OK(helpers().SendEnd(SendLive(camera, helpers())));
  EXPECT_EQ(ours().Receive().value()->seconds, 3);
  EXPECT_EQ(ours().Receive().value()->seconds, 7);
  EXPECT_THAT(ours().Receive(), FailsWith(kInvalid, "the camera has stopped"));
  EXPECT_THAT(DecodeCamera(folder_ / "video0"), FailsWith(kInvalid, "as a camera: No such file"));
}

}  // namespace
}  // namespace whatsit::cli
