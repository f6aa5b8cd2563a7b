#pragma once

#include <vector>

#include "core/image/crop.h"
#include "core/math/matrix.h"

namespace whatsit {

inline constexpr int kPoseCropSide = 64;
inline constexpr int kPoseDescriptorSize = 475;

// Where the edges and colours of a crop of kPoseCropSide pixels lie, as a unit vector that changes
// smoothly and steadily as the object turns. Nothing in it is learned. Stored models hold these
// vectors, so a change to them needs a new model format.
Vector PoseDescriptor(const Crop& crop);

// For a query, whose camera may be rolled by up to 15 degrees: the crop's own descriptor first,
// then those of the crop rolled either way.
std::vector<Vector> RolledPoseDescriptors(const Crop& crop);

}  // namespace whatsit
