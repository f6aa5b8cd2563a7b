#include "client/cli/video/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <string>

#include "core/base/status.h"

namespace whatsit::cli {
namespace {

// The pixels follow. A header without any is the end, and the message of any failure follows it.
struct Header {
  int32_t width = 0;
  int32_t height = 0;
  double seconds = 0;
  double progress = 0;
  size_t message_size = 0;
};

absl::Status Broken() {
  return absl::InvalidArgumentError("the video's decoder stopped before the end");
}

}  // namespace

absl::Status FrameChannel::Send(const VideoFrame& frame) const {
  const cv::Mat3b rgb = frame.rgb.isContinuous() ? frame.rgb : frame.rgb.clone();
  const Header header{rgb.cols, rgb.rows, frame.seconds, frame.progress};
  RETURN_IF_ERROR(Write(&header, sizeof header));
  return Write(rgb.data, rgb.total() * rgb.elemSize());
}

absl::Status FrameChannel::SendEnd(const absl::Status& outcome) const {
  const Header header{.message_size = outcome.message().size()};
  RETURN_IF_ERROR(Write(&header, sizeof header));
  return Write(outcome.message().data(), header.message_size);
}

absl::StatusOr<bool> FrameChannel::TakeRequest() const {
  char request = 0;
  const ssize_t count = recv(socket_, &request, 1, MSG_DONTWAIT);
  if (count == 0 || (count < 0 && errno != EAGAIN)) return Broken();
  return count == 1;
}

// A helper that has gone has left the reason, which Receive reads.
void FrameChannel::Request() const { Write("?", 1).IgnoreError(); }

absl::StatusOr<std::optional<VideoFrame>> FrameChannel::Receive() const {
  // Unlike recv, poll is never restarted after a signal.
  if (pollfd waiting{socket_, POLLIN}; poll(&waiting, 1, -1) < 0 && errno == EINTR) {
    return absl::CancelledError("interrupted");
  }
  Header header;
  RETURN_IF_ERROR(Read(&header, sizeof header));
  if (header.width == 0) {
    std::string message(header.message_size, '\0');
    RETURN_IF_ERROR(Read(message.data(), message.size()));
    if (message.empty()) return std::nullopt;
    return absl::InvalidArgumentError(message);
  }
  VideoFrame frame{cv::Mat3b(header.height, header.width), header.seconds, header.progress};
  RETURN_IF_ERROR(Read(frame.rgb.data, frame.rgb.total() * frame.rgb.elemSize()));
  return frame;
}

absl::Status FrameChannel::Write(const void* bytes, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t count =
        send(socket_, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
    if (count < 0) return Broken();
    done += count;
  }
  return absl::OkStatus();
}

absl::Status FrameChannel::Read(void* bytes, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t count = recv(socket_, static_cast<char*>(bytes) + done, size - done, MSG_WAITALL);
    if (count <= 0) return Broken();
    done += count;
  }
  return absl::OkStatus();
}

}  // namespace whatsit::cli
