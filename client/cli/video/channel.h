#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "core/video/video_frame.h"

namespace whatsit::cli {

// One end of the socket between whatsit and whatsit-video. The two are built together, so what they
// send has no version. It does not own the socket.
class FrameChannel {
 public:
  explicit FrameChannel(int socket) : socket_(socket) {}

  // For whatsit-video: any number of frames, then how the video ended.
  absl::Status Send(const VideoFrame& frame) const;
  absl::Status SendEnd(const absl::Status& outcome) const;
  // Whether a frame has been asked for since the last call. Never waits.
  absl::StatusOr<bool> TakeRequest() const;

  // For whatsit. A camera's frames are sent only on request.
  void Request() const;
  // Nothing at a good end. Cancelled if a signal's handler ran while it waited.
  absl::StatusOr<std::optional<VideoFrame>> Receive() const;

 private:
  absl::Status Write(const void* bytes, size_t size) const;
  absl::Status Read(void* bytes, size_t size) const;

  int socket_;
};

}  // namespace whatsit::cli
