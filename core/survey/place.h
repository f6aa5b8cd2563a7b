#pragma once

#include "core/scene/room.h"
#include "core/survey/resolve.h"
#include "core/survey/survey.h"

namespace whatsit {

// Adds to a find what the frame tells of its position, extent and orientation. The frame's `up` is
// that with which it was recognised. `room` is that of the frame, or null if that has no depth.
SurveyedObject PlaceObject(Find find, const Frame& frame, const Room* room, bool with_mask);

}  // namespace whatsit
