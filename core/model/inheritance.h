#pragma once

#include <span>
#include <string>

#include "core/base/random.h"
#include "core/model/tree_parts.h"

// The weights that a changed tree starts from (Lai et al. 2011, section 2.2): a node that the
// parent has keeps its weights, and a new one copies those of a random sibling that does, or else
// has none.

namespace whatsit {

// For the trunk over these objects. An object that has changed its category is a new node.
Matrix InheritTrunk(const TreeParts& parent, std::span<const TaughtObject* const> objects,
                    std::span<const std::string> categories, Random random);

// For the branch of `object`, from that of its earlier self, which may be null.
Matrix InheritBranch(const TaughtObject* earlier, const TaughtObject& object, Random random);

}  // namespace whatsit
