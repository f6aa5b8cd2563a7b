#pragma once

#include <span>

#include "core/scene/convex_parts.h"
#include "core/scene/outline.h"

namespace whatsit {

// The outline, to the pixel, of the object that has these cells. Along its rim, depth is ragged,
// has holes, and cannot tell the object's foot from the table; there colour has a say.
Outline TraceOutline(std::span<const int> cells, const CellLabels& labels, const PointGrid& grid,
                     const Room& room, const Frame& frame);

}  // namespace whatsit
