#pragma once

#include "core/image/crop.h"
#include "core/image/frame.h"
#include "core/scene/outline.h"

namespace whatsit {

class Room;

// Finds the one object within `bounds`, which come from RegionBounds. A caller's mask is taken as
// it is. Without one, the object is cut out by depth, or else a plain backdrop is trimmed away, so
// that neither the background nor the framing matters; in clutter it is taken to fill the bounds.
// If the frame's `up` or a table tells which way is up, the cutout is straightened (gaze.h).
// It has a camera if the frame has, and likewise depth, unless it was reduced and has no camera.
Cutout LocateObject(const Sighting& sighting, const cv::Rect& bounds);

// What LocateObject finds before it straightens, in the frame's own pixels.
struct Whereabouts {
  Outline outline;
  std::optional<cv::Point3f> up;
};

// `room` is that of the frame, or null if that has no depth.
Whereabouts FindWhereabouts(const Sighting& sighting, const cv::Rect& bounds, const Room* room);

}  // namespace whatsit
