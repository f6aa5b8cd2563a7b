#pragma once

#include <span>
#include <vector>

#include "core/features/sketch.h"

namespace whatsit {

// At most `count` of the sketches, such that each of the others is close to one of them. Views that
// look alike, of one object or of several, are scanned for only once. The time is bounded.
std::vector<const Sketch*> ChooseRepertoire(std::span<const Sketch* const> sketches, int count);

}  // namespace whatsit
