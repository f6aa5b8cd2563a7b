#pragma once

#include <memory>
#include <set>
#include <string>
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

  // Looks for taught objects all over a frame, by colour alone, on the calling thread. Returns
  // those that it can name, the surest first. FailedPrecondition if the method cannot search.
  virtual absl::StatusOr<std::vector<Recognition>> Search(
      const Frame& /*frame*/, const RecognizeOptions& /*options*/) const {
    return absl::FailedPreconditionError(
        "this model's method cannot search clutter; send depth, boxes or masks, or train with the "
        "method 'tree'");
  }

  // Backbone::checksum of the backbone that it was trained with; empty if it needs none.
  virtual std::string BackboneChecksum() const { return {}; }

  // The ids of the objects that it can answer with.
  virtual std::vector<std::string> ObjectIds() const = 0;

  // The same model, as if these objects had been forgotten, at a small part of the cost of
  // training. Null if that leaves none. Ids that it does not have are ignored.
  virtual std::shared_ptr<const Model> Without(const std::set<std::string>& object_ids) const = 0;

  // The model in its stored form. The first chunk carries the format version and the method.
  // A chunk that `base` has too may come with its checksum only, which saves making its bytes.
  virtual std::vector<Chunk> ToChunks(const Model* base = nullptr) const = 0;
};

}  // namespace whatsit
