#pragma once

#include <optional>

#include "core/image/crop.h"
#include "core/math/matrix.h"

namespace whatsit {

// The surface that an object shows to the camera, on a square grid that its box just fits.
struct HeightMap {
  static constexpr int kSide = 32;

  // Absent without depth, without a mask to tell the object from what is behind it, or if the
  // object is nearly all holes.
  static std::optional<HeightMap> Of(const Cutout& cutout);

  // Towards the camera from the median depth, in widths of a cell, smoothed. It has a border of one
  // cell, and goes on smoothly into holes and past the outline, so that neither is an edge.
  Matrix heights;
  // By cell, from 0 to 1: how much of it is object, and how far its height rests on measurements.
  Matrix coverage;
  Matrix support;
  // At the median depth. Both rest on a usual focal length if the cutout has no camera.
  float cell_metres = 0;
  float distance_cells = 0;
};

}  // namespace whatsit
