#pragma once

#include "core/base/random.h"
#include "core/image/crop.h"
#include "core/image/frame.h"

namespace whatsit {

// A jumble of dull, overlapping shapes, as the background of a room is.
cv::Mat3b PaintClutter(cv::Size size, Random& random);

// Another picture of the same object from the same side, as a robot might take it: a few of other
// light and white balance, a loose or shifted box, camera roll, a slight turn, blur, JPEG,
// something in front, and another background, each of a random strength. The picture is small, and
// may have a mask if the cutout has one. The background changes only if the cutout has a mask.
Sighting Disturb(const Cutout& cutout, Random random);

}  // namespace whatsit
