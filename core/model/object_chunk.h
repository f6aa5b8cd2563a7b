#pragma once

#include "core/model/chunk.h"
#include "core/model/taught_object.h"

// The stored form of a TaughtObject.

namespace whatsit {

Chunk ObjectChunk(const TaughtObject& object);

SharedObject Seal(TaughtObject object);

// DataLoss unless its parts agree with each other.
absl::StatusOr<SharedObject> ReadObject(const Chunk& chunk);

}  // namespace whatsit
