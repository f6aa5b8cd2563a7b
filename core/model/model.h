#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/image/frame.h"
#include "core/model/chunk.h"
#include "core/model/recognition.h"

namespace whatsit {

// All that is needed to recognise a set of objects. Immutable; safe to share between threads.
// FitModel (fit.h) makes one, and LoadModel (load.h) restores one.
class Model {
 public:
  virtual ~Model() = default;

  // Runs on the calling thread alone. InvalidArgument if the region is unusable (RegionBounds).
  virtual absl::StatusOr<Recognition> Recognize(const Sighting& sighting,
                                                const RecognizeOptions& options) const = 0;

  // The model in its stored form. The first chunk carries the format version and the method.
  virtual std::vector<Chunk> ToChunks() const = 0;
};

}  // namespace whatsit
