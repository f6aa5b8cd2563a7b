#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/scene/part_shapes.h"
#include "core/scene/segmentation.h"

// From convex parts to objects, by geometry alone.

namespace whatsit {

// New numbers for the parts, for CellLabels::Renumber. What is too long for an object becomes the
// room. What cannot be an object of its own, such as a handle or the inside of a mug, joins its
// neighbour. Specks become holes.
std::vector<int> AbsorbMinorParts(std::span<const PartShape> parts, const Room& room);

// A piece for each of the parts that are left by that.
std::vector<Piece> GroupIntoBodies(std::span<const PartShape> parts, const CellLabels& labels,
                                   const PointGrid& grid, const Room& room,
                                   const std::optional<cv::Point3f>& up);

}  // namespace whatsit
