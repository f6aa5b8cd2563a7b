#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/angles.h"
#include "core/image/crop.h"

namespace whatsit {

struct TrainingView {
  // The caller's name for the view, which answers repeat. An update takes views of an object that
  // have the same id to have the same pixels.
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

// Loads a view and locates its object.
absl::StatusOr<Cutout> LoadCutout(const TrainingView& view);

// InvalidArgument, naming the object, unless the set is as described above. Objects with
// `known_ids` need no views.
absl::Status CheckTrainingSet(const TrainingSet& set, const std::set<std::string>& known_ids = {});

}  // namespace whatsit
