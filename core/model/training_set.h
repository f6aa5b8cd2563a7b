#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/angles.h"
#include "core/image/frame.h"

namespace whatsit {

struct TrainingView {
  // The caller's name for the view, which answers repeat.
  std::string id;
  Viewpoint viewpoint;
  // Produces the pixels when they are needed, so that a large set is never in memory at once. It is
  // called from several threads, and more than once. A failure ends the training.
  std::function<absl::StatusOr<Sighting>()> load;
};

struct TrainingObject {
  // The caller's name for the object, which answers repeat. Unique in the set.
  std::string id;
  // Objects with the same text share a category. Empty: the object stands alone.
  std::string category;
  // At least one.
  std::vector<TrainingView> views;
};

// The model depends on the order of objects and views, and not on their ids.
using TrainingSet = std::vector<TrainingObject>;

}  // namespace whatsit
