#include "core/survey/survey.h"

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/image/region.h"
#include "core/scene/locate.h"
#include "core/survey/place.h"

namespace whatsit {
namespace {

absl::StatusOr<SurveyedObject> SurveyRegion(const Model& model, Sighting sighting, const Room* room,
                                            const SurveyOptions& options) {
  ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
  Whereabouts whereabouts{.outline = {bounds}};
  if (options.with_masks || room || sighting.frame.up) {
    whereabouts = FindWhereabouts(sighting, bounds, room);
    sighting.frame.up = whereabouts.up;
  }
  ASSIGN_OR_RETURN(Recognition recognition, model.Recognize(sighting, options.recognize));
  return PlaceObject({std::move(whereabouts.outline), std::move(recognition)}, sighting.frame, room,
                     options.with_masks);
}

}  // namespace

absl::StatusOr<std::vector<absl::StatusOr<SurveyedObject>>> SurveyRegions(
    const Model& model, const Frame& frame, std::span<const Region> regions,
    const SurveyOptions& options) {
  if (std::ssize(regions) > options.max_objects) {
    return absl::InvalidArgumentError(
        absl::StrFormat("there are %d regions, and one frame may have %d; send them in parts",
                        regions.size(), options.max_objects));
  }
  std::optional<Room> room;
  if (!frame.depth_metres.empty() && RegionBounds({frame}).ok()) room.emplace(frame);
  std::vector<absl::StatusOr<SurveyedObject>> objects;
  for (const Region& region : regions) {
    RETURN_IF_ERROR(options.CheckCancelled());
    objects.push_back(SurveyRegion(model, {frame, region}, room ? &*room : nullptr, options));
  }
  return objects;
}

}  // namespace whatsit
