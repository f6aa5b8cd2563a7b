#pragma once

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/recognition.h"
#include "core/scene/segmentation.h"

namespace whatsit {

// An object of a frame, and what the model makes of it.
struct Find {
  Outline outline;
  Recognition recognition;
  // False if it was recognised only as the picture shows it, and not once straightened.
  bool upright = true;
};

struct Finds {
  std::vector<Find> objects;
  // Whether there were more bodies than were asked for.
  bool truncated = false;
};

// How much is looked at, at most.
struct Effort {
  // The largest ones.
  int bodies = 0;
  // To join or part pieces.
  int other_ways = 0;
};

using Recogniser = std::function<absl::StatusOr<Find>(Outline)>;

// Decides which pieces make which objects. Geometry's bodies stand, unless one of them is not
// named and another way to join or part the pieces around it is. Fails only as `recognise` does.
absl::StatusOr<Finds> ResolveObjects(const Segmentation& segmentation, const Effort& effort,
                                     const Recogniser& recognise);

}  // namespace whatsit
