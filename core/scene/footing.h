#pragma once

#include "core/scene/part_shapes.h"

namespace whatsit {

// What a part rests on.
enum class Footing {
  kNone,    // It hangs in the air, or on the side of something.
  kFloor,   // The floor under the furniture that is being looked at.
  kPanel,   // A table or a board.
  kPart,    // The level top of another part.
  kHidden,  // Something nearer hides its foot.
};

Footing FootingOf(const PartShape& part, const CellLabels& labels, const PointGrid& grid,
                  const Room& room, const cv::Point3f& up);

}  // namespace whatsit
