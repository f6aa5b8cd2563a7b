#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>

#include "absl/status/status.h"

namespace whatsit {

// A video as a phone stores it: in BT.709, with frames that refer to later ones.
struct Film {
  int frame_count = 0;
  // RGB, upright, and of one size with even sides.
  std::function<cv::Mat3b(int index)> frame;
  // When each frame is shown, and for `frame_count` when the video ends. Frames before 0 are stored
  // and not shown, as in a video that was trimmed.
  std::function<int(int index)> milliseconds = [](int index) { return 40 * index; };
  // FFmpeg's name for it.
  std::string encoder = "libx264";
  int frames_per_key_frame = 30;
  // MP4 and MOV only. The phone was held upright: frames are stored on their side.
  bool is_portrait = false;
  // MP4 and MOV only. The index comes first, so that half a file still opens.
  bool index_first = false;
};

// The path's extension chooses the container.
absl::Status WriteVideo(const std::string& path, const Film& film);

}  // namespace whatsit
