#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "core/base/angles.h"
#include "core/image/frame.h"

namespace whatsit {

// One object in one picture file, with what is known of it. Empty text means "not given".
struct Entry {
  // Paths with forward slashes.
  std::string image;
  std::string depth;
  std::string mask;

  std::string instance;
  std::string category;
  Viewpoint viewpoint;
  std::optional<cv::Rect> box;
  std::optional<Camera> camera;
  std::optional<double> depth_metres_per_unit;

  // In its manifest, counting from 1. Zero if it comes from none.
  int line = 0;
  // Why this entry cannot be used. One bad entry does not spoil its neighbours.
  absl::Status problem;
};

}  // namespace whatsit
