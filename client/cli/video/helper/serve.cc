#include "client/cli/video/helper/serve.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status.h"

namespace whatsit::cli {
namespace {

absl::Status SendPresent(FrameSource& source, double progress, const FrameChannel& channel) {
  ASSIGN_OR_RETURN(const cv::Mat3b rgb, source.Pixels());
  return channel.Send({rgb, source.Seconds(), progress});
}

}  // namespace

absl::Status SendRecording(FrameSource& source, double length_seconds, int max_frames,
                           const FrameChannel& channel) {
  for (int last_stretch = -1;;) {
    ASSIGN_OR_RETURN(const bool has_frame, source.Advance());
    if (!has_frame) {
      if (last_stretch >= 0) return absl::OkStatus();
      return absl::InvalidArgumentError("no frame of the video can be decoded");
    }
    const double progress =
        std::clamp(source.Seconds() / length_seconds, 0.0, std::nextafter(1.0, 0.0));
    const int stretch = static_cast<int>(progress * max_frames);
    if (std::exchange(last_stretch, stretch) == stretch && max_frames > 0) continue;
    RETURN_IF_ERROR(SendPresent(source, progress, channel));
  }
}

absl::Status SendLive(FrameSource& source, const FrameChannel& channel) {
  while (true) {
    ASSIGN_OR_RETURN(const bool has_frame, source.Advance());
    if (!has_frame) return absl::InvalidArgumentError("the camera has stopped");
    ASSIGN_OR_RETURN(const bool is_wanted, channel.TakeRequest());
    if (is_wanted) RETURN_IF_ERROR(SendPresent(source, 0, channel));
  }
}

}  // namespace whatsit::cli
