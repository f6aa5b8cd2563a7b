#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/video/helper/serve.h"

namespace whatsit::cli {

struct Recording {
  std::unique_ptr<FrameSource> frames;
  double length_seconds = 0;
};

// A damaged frame is a failure. Unless `frames_wanted` is 0, a video with many more than that has
// only its cheaper frames decoded.
absl::StatusOr<Recording> DecodeFile(const std::string& path, int frames_wanted);

// A damaged frame is skipped.
absl::StatusOr<std::unique_ptr<FrameSource>> DecodeCamera(const std::string& device);

}  // namespace whatsit::cli
