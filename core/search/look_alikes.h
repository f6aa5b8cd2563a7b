#pragma once

#include <span>
#include <vector>

#include "core/features/sketch.h"

namespace whatsit {

// Views that look alike, of one object or of several. The first stands for them all.
using LookAlikes = std::vector<const Sketch*>;

// Sorts sketches into at most `count` groups. It leaves out those that repeat a group's first and,
// to bound its time, all but a sample of very many.
std::vector<LookAlikes> GroupLookAlikes(std::span<const Sketch* const> sketches, int count);

}  // namespace whatsit
