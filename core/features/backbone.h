#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "core/image/crop.h"
#include "core/math/matrix.h"

namespace whatsit {

// A pretrained network that turns a picture of an object into a vector. Immutable; safe to share
// between threads. core/backbone has the one on ONNX Runtime.
class Backbone {
 public:
  virtual ~Backbone() = default;

  // Of the weights and of all else that decides the vectors.
  virtual const std::string& checksum() const = 0;

  // The length of the vectors.
  virtual int size() const = 0;

  // A vector of unit length. Runs on the calling thread alone.
  virtual absl::StatusOr<Vector> Embed(const Cutout& cutout) const = 0;
};

}  // namespace whatsit
