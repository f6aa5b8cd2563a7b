#pragma once

#include "absl/types/span.h"
#include "core/image/frame.h"
#include "core/render/synthetic_object.h"

namespace whatsit {

struct Placement {
  const SyntheticObject* object = nullptr;
  // To the optical frame: x right, y down, z forward.
  Pose camera_from_object;
};

struct Rendering {
  // Depth is that of each pixel's centre, and a hole where only the backdrop shows.
  Frame frame;
  // 1 + the index of the placement seen at each pixel's centre; 0 for the backdrop.
  cv::Mat1i labels;
};

// Draws objects, anti-aliased, lit from above the camera's left, on a plain RGB backdrop. The
// centre of the top left pixel is (0, 0), as in OpenCV.
Rendering Render(absl::Span<const Placement> placements, const Camera& camera, cv::Size size,
                 const cv::Vec3b& backdrop);

}  // namespace whatsit
