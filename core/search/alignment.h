#pragma once

#include <span>

#include "core/search/overlay.h"
#include "core/search/pyramid.h"
#include "core/search/view_template.h"

namespace whatsit {

struct Alignment {
  Overlay overlay;
  // How well the frame bears the view out there, by its colours, by the gradients within it, and by
  // edges along its outline. A copy scores up to 0.9, and the best of clutter about 0.4.
  float score = 0;
};

enum class Effort {
  kNone,   // Only compares.
  kRough,  // Moves and stretches the view, by about a pixel of the sketch.
  kFine,   // Shears and rolls it too, in smaller steps. It takes three times as long.
};

// Climbs from `start` to an overlay with a higher score. `pyramid` is not empty.
Alignment Align(std::span<const PyramidLevel> pyramid, const ViewTemplate& view,
                const Overlay& start, Effort effort);

}  // namespace whatsit
