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

// Draws objects, anti-aliased, on a plain RGB backdrop. The centre of the top left pixel is (0, 0),
// as in OpenCV. `to_lamp` is of unit length, in the optical frame: by default above and to the
// left.
Rendering Render(absl::Span<const Placement> placements, const Camera& camera, cv::Size size,
                 const cv::Vec3b& backdrop, const cv::Point3f& to_lamp = {-0.40F, -0.62F, -0.675F});

}  // namespace whatsit
