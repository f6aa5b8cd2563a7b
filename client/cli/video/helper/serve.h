#pragma once

#include <opencv2/core/mat.hpp>

#include "absl/status/statusor.h"
#include "client/cli/video/channel.h"

namespace whatsit::cli {

// Frames in order. Moving on is cheaper than looking.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  // To the next frame, which a camera waits for. False at the end.
  virtual absl::StatusOr<bool> Advance() = 0;
  // Of the present frame. Time counts from the first.
  virtual double Seconds() const = 0;
  virtual absl::StatusOr<cv::Mat3b> Pixels() = 0;
};

// Sends the first frame of each of `max_frames` equal stretches of time; if that is 0, every frame.
absl::Status SendRecording(FrameSource& source, double length_seconds, int max_frames,
                           const FrameChannel& channel);

// Keeps up with a camera whether or not anyone listens, so that no frame grows stale in a buffer,
// and answers each request with the next frame that it takes.
absl::Status SendLive(FrameSource& source, const FrameChannel& channel);

}  // namespace whatsit::cli
