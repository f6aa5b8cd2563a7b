#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "core/image/frame.h"

namespace whatsit {

// What is longer than this is furniture, and no object.
inline constexpr float kMaxObjectMetres = 0.6F;

// A flat face of the room or its furniture: a table top, a board, a wall, the floor.
struct Panel {
  // Positive on the camera's side.
  float HeightOf(const cv::Point3f& point) const { return normal.dot(point - centre); }

  float LengthMetres() const { return 2 * std::max(half_length_metres, half_width_metres); }

  float WidthMetres() const { return 2 * std::min(half_length_metres, half_width_metres); }

  // Whether the point is over or under the panel, or at most `margin_metres` beside it.
  bool Spans(const cv::Point3f& point, float margin_metres) const {
    return std::abs(along.dot(point - centre)) < half_length_metres + margin_metres &&
           std::abs(across.dot(point - centre)) < half_width_metres + margin_metres;
  }

  // The rectangle around what is seen of it. The three directions are of unit length.
  cv::Point3f centre;
  cv::Point3f normal;
  cv::Point3f along;
  cv::Point3f across;
  float half_length_metres = 0;
  float half_width_metres = 0;
  // How much of the picture shows it.
  int area_pixels = 0;
  cv::Point3f mean_rgb;
};

// Whether two colours are the same, but for more or less light.
bool IsSameMaterial(const cv::Point3f& rgb, const cv::Point3f& other_rgb);

// The panels that a frame with depth shows. Immutable.
class Room {
 public:
  // A plane is a panel if it is too large for a face of an object, or runs out of the picture.
  explicit Room(const Frame& frame);

  // The largest in the picture first.
  const std::vector<Panel>& panels() const { return panels_; }

  // How far a point of a panel may lie off it: by noise, and because sensors bend planes.
  float ToleranceMetres(float depth_metres) const {
    return kBendMetres + noise_ * depth_metres * depth_metres;
  }

  // From the point to the nearest panel, in tolerances. Below 1 or so, it is a point of the panel.
  float Clearance(const cv::Point3f& point) const;

  // Whether any panel has this colour, by IsSameMaterial.
  bool HasMaterial(const cv::Point3f& rgb) const;

  // Which way is up, from points of the objects in the room: they stand on what they touch. Absent
  // if none is within `reach_metres` of a panel. The default allows for a foot that is hidden from
  // above; a panel that is farther may as well be a wall behind.
  std::optional<cv::Point3f> Up(std::span<const cv::Point3f> points,
                                float reach_metres = 0.1F) const;

  // The nearest level panel under the point, or null.
  const Panel* SupportOf(const cv::Point3f& point, const cv::Point3f& up) const;

 private:
  static constexpr float kBendMetres = 0.004F;

  std::vector<Panel> panels_;
  float noise_ = 0;
};

}  // namespace whatsit
