#pragma once

#include <span>
#include <vector>

#include "core/search/scan.h"

namespace whatsit {

// Narrows the thousands of leads of a scan to a few dozen, each aligned with the frame, the best
// first. The fewer are left, the more time each gets.
std::vector<Lead> Shortlist(std::span<const PyramidLevel> pyramid, std::vector<Lead> leads);

}  // namespace whatsit
