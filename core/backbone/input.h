#pragma once

#include "core/backbone/backbone.pb.h"
#include "core/backbone/tensor.h"
#include "core/image/crop.h"

namespace whatsit::backbone {

// The object's box as the square that the network takes. The mask only gives the coverage: a
// network knows objects best in their surroundings, and a view with a mask then looks like one
// without.
Crop FitToSquare(const Cutout& cutout, const Description& description);

// A batch of this one picture.
Tensor ToInput(const cv::Mat3b& rgb, const Description& description);

}  // namespace whatsit::backbone
