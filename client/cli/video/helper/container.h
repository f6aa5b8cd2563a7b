#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/video/helper/ffmpeg.h"

namespace whatsit::cli {

// An open file or camera, and its first stream of moving pictures.
struct Container {
  av::Input input;
  AVStream* stream = nullptr;
};

// Opens that one local file, as MP4, MOV, Matroska, WebM or AVI. Whatever its name or its content
// says, it is never followed to another file or to an address.
absl::StatusOr<Container> OpenVideoFile(const std::string& path);

absl::StatusOr<Container> OpenCamera(const std::string& device);

struct VideoLength {
  // To the end of the last frame. Above zero.
  double seconds = 0;
  int64_t frame_count = 0;
  int64_t key_frame_count = 0;
};

// Reads a whole file without decoding it, since its header may be silent or wrong. InvalidArgument
// if it is truncated or has no frames.
absl::StatusOr<VideoLength> MeasureVideoFile(const std::string& path);

}  // namespace whatsit::cli
