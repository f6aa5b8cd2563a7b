#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/json_line.h"
#include "client/cli/sources/source.h"
#include "core/video/video_frame.h"

namespace whatsit::cli {

// One picture, or one frame of a video or a camera, with the inputs that speak of it.
struct Shot {
  // At least one. The first has the picture's depth and camera.
  std::vector<const Input*> rows;
  std::optional<VideoFrame> frame;
  // Within its video, or within the stream that is watched, from 0.
  std::optional<int64_t> frame_index;
  // Why there are no pixels to be had.
  absl::Status problem;

  const Input& input() const { return *rows.front(); }
  // For people: "mug.png", "shelf.mp4 at 1.25 s".
  std::string Name() const;
  // The start of a line of results.
  JsonLine Json() const;
};

// Which inputs share a shot. One with a problem never does.
enum class Sharing {
  kNone,
  // Neighbours with the same picture, depth and camera, as far as one request holds them.
  kNeighbours,
  // All with the same picture.
  kAll,
};

using ShotHandler = std::function<absl::Status(const Shot&)>;

// Hands over the shots in the order of their first rows; a video gives one for each frame, and one
// with a problem if it is unreadable or breaks off. Stops at the handler's first failure.
absl::Status ForEachShot(std::span<const Input> inputs, Sharing sharing,
                         const ShotHandler& on_shot);

}  // namespace whatsit::cli
