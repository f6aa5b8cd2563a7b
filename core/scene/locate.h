#pragma once

#include "core/image/crop.h"
#include "core/image/frame.h"

namespace whatsit {

// Finds the one object within `bounds`, which come from RegionBounds. A caller's mask is taken as
// it is. Without one, a plain backdrop is trimmed away, so that neither its colour nor the framing
// matters; in clutter the object is taken to fill the bounds.
Cutout LocateObject(const Sighting& sighting, const cv::Rect& bounds);

}  // namespace whatsit
