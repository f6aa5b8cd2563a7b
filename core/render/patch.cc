#include "core/render/patch.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/angles.h"

namespace whatsit {
namespace {

cv::Point3f Unit(const cv::Point3f& vector) {
  return vector / std::max(std::sqrt(vector.dot(vector)), 1e-20F);
}

cv::Point3f Times(const cv::Point3f& a, const cv::Point3f& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

// One cross-section of a swept surface.
struct Section {
  cv::Point3f centre;
  cv::Matx33f axes = cv::Matx33f::eye();  // The circle lies in the plane of the first two columns.
  float radius = 0;
};

Patch Sweep(absl::Span<const Section> sections, int sides) {
  std::vector<cv::Point3f> circle;
  for (int i = 0; i <= sides; ++i) {
    circle.push_back(AboutZ(360.0F * (i % sides) / sides) * cv::Point3f(0, -1, 0));
  }
  std::vector<float> lengths = {0};
  for (size_t i = 1; i < sections.size(); ++i) {
    lengths.push_back(lengths.back() +
                      std::hypot(cv::norm(sections[i].centre - sections[i - 1].centre),
                                 sections[i].radius - sections[i - 1].radius));
  }
  Patch patch{.columns = sides + 1};
  patch.vertices.reserve(sections.size() * circle.size());
  for (size_t row = 0; row < sections.size(); ++row) {
    const Section& section = sections[row];
    const Section& below = sections[row == 0 ? 0 : row - 1];
    const Section& above = sections[std::min(row + 1, sections.size() - 1)];
    for (int i = 0; i <= sides; ++i) {
      const cv::Point3f outwards = section.axes * circle[i];
      const cv::Point3f around = section.axes * cv::Point3f(-circle[i].y, circle[i].x, 0);
      const cv::Point3f along =
          above.centre - below.centre + outwards * (above.radius - below.radius);
      patch.vertices.push_back({section.centre + outwards * section.radius,
                                Unit(around.cross(along)),
                                {1.0F * i / sides, 1 - lengths[row] / lengths.back()}});
    }
  }
  return patch;
}

// Axes whose third points along `direction`, and whose first is as near to `hint` as it can be.
cv::Matx33f AxesAlong(const cv::Point3f& direction, const cv::Point3f& hint) {
  const cv::Point3f z = Unit(direction);
  const cv::Point3f y = Unit(z.cross(hint));
  const cv::Point3f x = y.cross(z);
  return {x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z};
}

// The face of the unit cube that `turn` makes of the one towards +x.
Patch CubeFace(const cv::Matx33f& turn, const cv::Rect2f& texels) {
  Patch face{.columns = 2};
  for (const float up : {0.0F, 1.0F}) {
    for (const float right : {0.0F, 1.0F}) {
      face.vertices.push_back(
          {turn * cv::Point3f(0.5F, right - 0.5F, up - 0.5F),
           turn * cv::Point3f(1, 0, 0),
           {texels.x + right * texels.width, texels.y + (1 - up) * texels.height}});
    }
  }
  return face;
}

std::pair<float, float> CosineAndSine(float degrees) {
  return {std::cos(Radians(degrees)), std::sin(Radians(degrees))};
}

}  // namespace

cv::Matx33f AboutX(float degrees) {
  const auto [c, s] = CosineAndSine(degrees);
  return {1, 0, 0, 0, c, -s, 0, s, c};
}

cv::Matx33f AboutY(float degrees) {
  const auto [c, s] = CosineAndSine(degrees);
  return {c, 0, s, 0, 1, 0, -s, 0, c};
}

cv::Matx33f AboutZ(float degrees) {
  const auto [c, s] = CosineAndSine(degrees);
  return {c, -s, 0, s, c, 0, 0, 0, 1};
}

Shape Lathe(absl::Span<const Ring> profile, int sides) {
  std::vector<Section> sections;
  for (const Ring& ring : profile) {
    sections.push_back({.centre = {0, 0, ring.height}, .radius = ring.radius});
  }
  return {Sweep(sections, sides)};
}

Shape Solid(absl::Span<const Ring> profile, int sides) {
  Shape shape = Lathe(profile, sides);
  const auto close = [&](const Ring& from, const Ring& to) {
    Patch disc = std::move(Lathe({from, to}, sides).front());
    for (Vertex& vertex : disc.vertices) vertex.texel = {0, 0};
    shape.push_back(std::move(disc));
  };
  close({0, profile.front().height}, profile.front());
  close(profile.back(), {0, profile.back().height});
  return shape;
}

Shape Ellipsoid(const cv::Point3f& radii, int sides) {
  std::vector<Ring> profile;
  const int rings = sides / 2;
  for (int i = 0; i <= rings; ++i) {
    const auto [c, s] = CosineAndSine(180.0F * i / rings);
    profile.push_back({s, -c});
  }
  return Stretched(Lathe(profile, sides), radii);
}

Shape Box(const cv::Point3f& size) {
  return Stretched(
      {CubeFace(AboutZ(0), {0, 0, 0.5F, 1}), CubeFace(AboutZ(180), {0.5F, 0, 0.5F, 1}),
       CubeFace(AboutZ(90), {0.05F, 0, 0.2F, 1}), CubeFace(AboutZ(270), {0.7F, 0, 0.25F, 1}),
       CubeFace(AboutY(-90), {0, 0, 0.5F, 0.45F}),
       CubeFace(AboutY(90), {0.5F, 0.55F, 0.5F, 0.45F})},
      size);
}

Shape Tube(const cv::Point3f& from, const cv::Point3f& via, const cv::Point3f& to,
           float first_radius, float last_radius) {
  constexpr int kSteps = 8;
  std::vector<Section> sections;
  cv::Point3f hint(0.31F, 0.93F, 0.17F);  // Along no direction that a model would use.
  for (int i = 0; i <= kSteps; ++i) {
    const float t = 1.0F * i / kSteps;
    const cv::Point3f early = from + (via - from) * t;
    const cv::Point3f late = via + (to - via) * t;
    const cv::Matx33f axes = AxesAlong(late - early, hint);
    hint = axes * cv::Point3f(1, 0, 0);
    sections.push_back({early + (late - early) * t, axes, std::lerp(first_radius, last_radius, t)});
  }
  const auto tip = [](const Section& end, float side) {
    return Section{end.centre + end.axes * cv::Point3f(0, 0, side * end.radius / 2), end.axes, 0};
  };
  sections.insert(sections.begin(), tip(sections.front(), -1));
  sections.push_back(tip(sections.back(), 1));
  return {Sweep(sections, 8)};
}

Shape Moved(Shape shape, const cv::Point3f& offset, const cv::Matx33f& rotation) {
  for (Patch& patch : shape) {
    for (Vertex& vertex : patch.vertices) {
      vertex.position = rotation * vertex.position + offset;
      vertex.normal = rotation * vertex.normal;
    }
  }
  return shape;
}

Shape Stretched(Shape shape, const cv::Point3f& factors) {
  const cv::Point3f inverse(1 / factors.x, 1 / factors.y, 1 / factors.z);
  for (Patch& patch : shape) {
    for (Vertex& vertex : patch.vertices) {
      vertex.position = Times(vertex.position, factors);
      vertex.normal = Unit(Times(vertex.normal, inverse));
    }
  }
  return shape;
}

}  // namespace whatsit
