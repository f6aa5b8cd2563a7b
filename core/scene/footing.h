#pragma once

#include "core/scene/part_shapes.h"

namespace whatsit {

// What a part rests on.
enum class Footing {
  kNone,    // It hangs in the air, or on the side of something.
  kLegs,    // It hangs a little above a table or a board, as if on legs too thin to see.
  kBelow,   // It is under the furniture that is being looked at, or on the floor beside it.
  kPanel,   // A table or a board.
  kPart,    // The level top of another part.
  kHidden,  // Something nearer hides its foot.
};

Footing FootingOf(const PartShape& part, const CellLabels& labels, const PointGrid& grid,
                  const Room& room, const cv::Point3f& up);

}  // namespace whatsit
