#include "core/model/training_set.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/image/region.h"
#include "core/scene/locate.h"

namespace whatsit {
namespace {

bool IsValid(const Viewpoint& viewpoint) {
  const float angle = viewpoint.angle_degrees.value_or(0);
  return angle >= 0 && angle < 360 && std::abs(viewpoint.elevation_degrees.value_or(0)) <= 90;
}

}  // namespace

absl::StatusOr<Cutout> LoadCutout(const TrainingView& view) {
  ASSIGN_OR_RETURN(const Sighting sighting, view.load());
  ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
  return LocateObject(sighting, bounds);
}

absl::Status CheckTrainingSet(const TrainingSet& set, const std::set<std::string>& known_ids) {
  if (set.empty()) return absl::InvalidArgumentError("there are no objects to learn");
  std::set<std::string> ids;
  for (const TrainingObject& object : set) {
    const auto refuse = [&](const char* cause) {
      return absl::InvalidArgumentError(absl::StrFormat("object \"%s\" %s", object.id, cause));
    };
    if (!ids.insert(object.id).second) return refuse("is in the set twice");
    if (object.views.empty() && !known_ids.contains(object.id)) return refuse("has no views");
    for (const TrainingView& view : object.views) {
      if (!view.load) return refuse("has a view that cannot be loaded");
      if (!IsValid(view.viewpoint))
        return refuse("has an angle outside [0, 360) or an elevation outside [-90, 90]");
    }
  }
  return absl::OkStatus();
}

}  // namespace whatsit
