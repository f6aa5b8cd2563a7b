#pragma once

#include <vector>

#include "core/image/frame.h"
#include "core/model/chunk.h"

namespace whatsit::fuzz {

// The chunks of a model of three objects, "0" to "2", by each method: tree, Lai and eigenspace.
// Training takes long under the sanitizers, so they are kept beside the program until it is
// rebuilt.
const std::vector<std::vector<Chunk>>& SampleModels();

// A new view of the first object, with depth.
const Sighting& SamplePicture();

}  // namespace whatsit::fuzz
