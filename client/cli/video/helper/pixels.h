#pragma once

#include <opencv2/core/mat.hpp>

#include "absl/status/statusor.h"
#include "client/cli/video/helper/ffmpeg.h"

namespace whatsit::cli {

// Makes decoded pictures look as a player shows them: upright, with square pixels, and in sRGB.
class PixelConverter {
 public:
  absl::StatusOr<cv::Mat3b> Convert(const AVFrame& picture, const AVStream& stream);

 private:
  av::Scaler scaler_;
};

}  // namespace whatsit::cli
