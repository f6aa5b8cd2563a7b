#include "core/render/rasteriser.h"

#include <utility>

namespace whatsit {
namespace {

constexpr float kNearestMetres = 1e-3F;

// The first sample at or after `position`, within [0, limit].
int FirstSample(float position, int limit) {
  const float clamped = std::min(std::max(position, 0.0F), static_cast<float>(limit));
  const int whole = static_cast<int>(clamped);
  return whole + (static_cast<float>(whole) < clamped ? 1 : 0);
}

// An edge, from the top down. Both triangles that share it compute the same crossings, so that no
// sample falls between them.
struct Edge {
  Edge(const cv::Point2f& upper, const cv::Point2f& lower)
      : top(upper), slope(lower.y > upper.y ? (lower.x - upper.x) / (lower.y - upper.y) : 0) {}
  float CrossingAt(float y) const { return top.x + slope * (y - top.y); }

  cv::Point2f top;
  float slope;
};

}  // namespace

Rasteriser::Rasteriser(const Camera& camera, cv::Size pixels)
    : camera_(camera),
      nearest_(cv::Mat1i::zeros(2 * pixels.height + 1, 2 * pixels.width + 1)),
      inverse_depth_(cv::Mat1f::zeros(nearest_.size())) {}

void Rasteriser::Draw(const Patch& patch, const Pose& camera_from_patch, int tag) {
  const int first = static_cast<int>(corners_.size());
  for (const Vertex& vertex : patch.vertices) {
    const cv::Point3f point = camera_from_patch(vertex.position);
    const float inverse_depth = point.z > kNearestMetres ? 1 / point.z : 0;
    const cv::Point2f pixel(camera_.fx * point.x * inverse_depth + camera_.cx,
                            camera_.fy * point.y * inverse_depth + camera_.cy);
    corners_.push_back({pixel * 2 + cv::Point2f(1, 1),
                        inverse_depth,
                        {camera_from_patch.rotation * vertex.normal, vertex.texel}});
  }
  const int end = static_cast<int>(corners_.size());
  for (int row = first; row + patch.columns < end; row += patch.columns) {
    for (int below = row; below + 1 < row + patch.columns; ++below) {
      const int above = below + patch.columns;
      Fill({below, below + 1, above + 1, tag});
      Fill({below, above + 1, above, tag});
    }
  }
}

void Rasteriser::Fill(const Triangle& triangle) {
  const Corner& a = corners_[triangle.a];
  const Corner& b = corners_[triangle.b];
  const Corner& c = corners_[triangle.c];
  const cv::Point3f ab(b.at.x - a.at.x, b.at.y - a.at.y, b.inverse_depth - a.inverse_depth);
  const cv::Point3f ac(c.at.x - a.at.x, c.at.y - a.at.y, c.inverse_depth - a.inverse_depth);
  const cv::Point3f plane = ab.cross(ac);
  // With y pointing down, the front of a triangle has a negative area.
  if (plane.z > -1e-4F || std::min({a.inverse_depth, b.inverse_depth, c.inverse_depth}) == 0)
    return;
  const cv::Point2f gradient(-plane.x / plane.z, -plane.y / plane.z);

  cv::Point2f top = a.at;
  cv::Point2f middle = b.at;
  cv::Point2f bottom = c.at;
  if (middle.y < top.y) std::swap(top, middle);
  if (bottom.y < middle.y) std::swap(middle, bottom);
  if (middle.y < top.y) std::swap(top, middle);
  const Edge whole(top, bottom);
  const Edge upper(top, middle);
  const Edge lower(middle, bottom);

  const int index = static_cast<int>(triangles_.size());
  triangles_.push_back(triangle);
  const int columns = nearest_.cols;
  const int end_y = FirstSample(bottom.y, nearest_.rows);
  for (int y = FirstSample(top.y, nearest_.rows); y < end_y; ++y) {
    const float one = whole.CrossingAt(y);
    const float other = (y < middle.y ? upper : lower).CrossingAt(y);
    const int end_x = FirstSample(std::max(one, other), columns);
    const float at_zero = a.inverse_depth + gradient.y * (y - a.at.y) - gradient.x * a.at.x;
    float* const depths = inverse_depth_[y];
    int* const owners = nearest_[y];
    for (int x = FirstSample(std::min(one, other), columns); x < end_x; ++x) {
      const float inverse_depth = at_zero + gradient.x * x;
      if (inverse_depth <= depths[x]) continue;
      depths[x] = inverse_depth;
      owners[x] = index;
    }
  }
}

}  // namespace whatsit
