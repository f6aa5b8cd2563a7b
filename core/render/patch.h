#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "absl/types/span.h"

namespace whatsit {

// A rigid motion.
struct Pose {
  cv::Matx33f rotation = cv::Matx33f::eye();
  cv::Point3f translation;

  cv::Point3f operator()(const cv::Point3f& point) const { return rotation * point + translation; }
};

// Right-handed turns about the axes.
cv::Matx33f AboutX(float degrees);
cv::Matx33f AboutY(float degrees);
cv::Matx33f AboutZ(float degrees);

struct Vertex {
  cv::Point3f position;
  cv::Point3f normal;
  cv::Point2f texel;  // From (0, 0) at the texture's top left to (1, 1).
};

// A smooth piece of surface, as a grid. Seen from the front, which alone is drawn, columns run to
// the right and rows upwards.
struct Patch {
  int columns = 0;
  std::vector<Vertex> vertices;  // Row by row.
};

// Patches that meet in creases.
using Shape = std::vector<Patch>;

// A circle about the z axis.
struct Ring {
  float radius = 0;
  float height = 0;
};

// The surface through `profile`, which faces outwards where it rises. The left half of the texture
// faces +x. `sides` is the number of flat strips that stand for a circle.
Shape Lathe(absl::Span<const Ring> profile, int sides = 24);

// The same, closed by a disc at either end.
Shape Solid(absl::Span<const Ring> profile, int sides = 24);

// Both are centred on the origin. The two halves of the texture face +x and -x.
Shape Ellipsoid(const cv::Point3f& radii, int sides = 16);
Shape Box(const cv::Point3f& size);

// A closed tube along the quadratic Bezier curve from `from` to `to` that leans towards `via`.
Shape Tube(const cv::Point3f& from, const cv::Point3f& via, const cv::Point3f& to,
           float first_radius, float last_radius);

Shape Moved(Shape shape, const cv::Point3f& offset,
            const cv::Matx33f& rotation = cv::Matx33f::eye());
Shape Stretched(Shape shape, const cv::Point3f& factors);

}  // namespace whatsit
