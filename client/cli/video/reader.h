#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/video/video_frame.h"

// Frames from the program whatsit-video, which must lie beside the running one. A fault of the
// video or the camera is InvalidArgument; a failure of the handler ends the reading, and is
// returned.

namespace whatsit::cli {

using FrameHandler = std::function<absl::Status(const VideoFrame&)>;

// Hands over every frame of a local file or else at most `max_frames`, evenly spread in time. A
// truncated file is refused before its first frame.
absl::Status ReadVideo(const std::string& path, std::optional<int> max_frames,
                       const FrameHandler& on_frame);

// The Video4Linux device that a number or a path stands for, if it does.
std::optional<std::string> CameraDevice(const std::string& word);

// Hands over frames until something fails. Those taken while the handler works are dropped.
absl::Status ReadCamera(const std::string& device, const FrameHandler& on_frame);

}  // namespace whatsit::cli
