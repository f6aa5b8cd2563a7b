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

using Recogniser = std::function<absl::StatusOr<Find>(Outline)>;

// Decides which pieces make which objects. Geometry's bodies stand, unless one of them is not
// named and another way to join or part the pieces around it is. Looks at the `max_objects`
// largest bodies, and at a bounded number of other ways. Fails only as `recognise` does.
absl::StatusOr<Finds> ResolveObjects(const Segmentation& segmentation, int max_objects,
                                     const Recogniser& recognise);

}  // namespace whatsit
