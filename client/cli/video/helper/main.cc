// whatsit-video decodes a video or a camera for whatsit, which starts it with a socket as its
// standard input:
//
//   whatsit-video file PATH MAX_FRAMES
//   whatsit-video camera DEVICE

extern "C" {
#include <libavutil/log.h>
}

#include <unistd.h>

#include <cstdio>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "client/cli/video/helper/decoder.h"
#include "core/base/status.h"

namespace whatsit::cli {
namespace {

absl::Status ServeFile(const std::string& path, int max_frames, const FrameChannel& channel) {
  ASSIGN_OR_RETURN(const Recording recording, DecodeFile(path, max_frames));
  return SendRecording(*recording.frames, recording.length_seconds, max_frames, channel);
}

absl::Status ServeCamera(const std::string& device, const FrameChannel& channel) {
  ASSIGN_OR_RETURN(const std::unique_ptr<FrameSource> camera, DecodeCamera(device));
  return SendLive(*camera, channel);
}

int Run(const std::vector<std::string>& words) {
  av_log_set_level(AV_LOG_QUIET);
  const FrameChannel channel(STDIN_FILENO);
  absl::Status outcome;
  if (int max_frames = 0;
      words.size() == 3 && words[0] == "file" && absl::SimpleAtoi(words[2], &max_frames)) {
    outcome = ServeFile(words[1], max_frames, channel);
  } else if (words.size() == 2 && words[0] == "camera") {
    outcome = ServeCamera(words[1], channel);
  } else {
    std::fputs("whatsit-video is started by whatsit; see `whatsit --help`\n", stderr);
    return 2;
  }
  return channel.SendEnd(outcome).ok() && outcome.ok() ? 0 : 1;
}

}  // namespace
}  // namespace whatsit::cli

int main(int argc, char** argv) { return whatsit::cli::Run({argv + 1, argv + argc}); }
