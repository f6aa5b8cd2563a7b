#pragma once

#include "core/render/stage.h"

namespace whatsit {

// The furniture and the room behind it, in the stage's frame.
SyntheticObject BuildFurniture(Furniture furniture);

// Where on it objects may stand, each on a patch of its own. Neighbours in the list are far apart.
std::vector<cv::Point3f> StandingPlaces(Furniture furniture);

}  // namespace whatsit
