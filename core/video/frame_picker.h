#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/video/video_frame.h"

namespace whatsit {

// Which way a turntable turns, seen from above.
enum class Turn { kClockwise, kAnticlockwise };

// The camera's azimuth, in [0, 360), when this share of one revolution has passed.
float TurntableAngleDegrees(Turn turn, double progress);

struct PickedFrame {
  std::string jpeg;
  double seconds = 0;
  // Absent for a hand-held video.
  std::optional<float> angle_degrees;
};

// Picks up to 36 frames of a video to teach from, in one pass and in memory that does not grow with
// its length. The video is cut into equal stretches, of which each gives its sharpest frame, and
// those that are blurred all the same are dropped. A turntable's are then 10 degrees
// apart. Of a hand-held video, frames that repeat an earlier one are dropped too.
class FramePicker {
 public:
  // More frames than this, evenly spread, would improve the choice no further.
  static constexpr int kFramesWanted = 360;

  // `turn` is absent for a hand-held video.
  explicit FramePicker(std::optional<Turn> turn) : turn_(turn) {}

  // Takes the video's frames in order.
  absl::Status Offer(const VideoFrame& frame);

  // In the video's order; at least one, if its first was offered. InvalidArgument if a turntable
  // stands still at either end or does not end where it began, since every angle would be wrong.
  absl::StatusOr<std::vector<PickedFrame>> Finish() &&;

 private:
  struct Leader {
    VideoFrame frame;
    int stretch = 0;
    float sharpness = 0;
    double merit = 0;
  };
  struct Finalist {
    PickedFrame picked;
    float sharpness = 0;
    cv::Mat3b thumbnail;
  };

  absl::Status CloseStretch();
  bool ComesFullCircle() const;
  void DropBlurred();
  void DropRepeats();

  std::optional<Turn> turn_;
  // The best frame so far of the present stretch, and the best of each before it.
  std::optional<Leader> leader_;
  std::vector<Finalist> finalists_;
};

}  // namespace whatsit
