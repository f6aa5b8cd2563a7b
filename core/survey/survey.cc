#include "core/survey/survey.h"

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/image/region.h"
#include "core/scene/locate.h"
#include "core/scene/pinhole.h"
#include "core/survey/place.h"
#include "core/survey/questions.h"

namespace whatsit {
namespace {

absl::StatusOr<SurveyedObject> SurveyRegion(const Model& model, Sighting sighting, const Room* room,
                                            const SurveyOptions& options) {
  ASSIGN_OR_RETURN(const cv::Rect bounds, RegionBounds(sighting));
  Outline outline{bounds};
  if (options.with_masks || room || (sighting.frame.up && sighting.frame.camera)) {
    Whereabouts whereabouts = FindWhereabouts(sighting, bounds, room);
    outline = std::move(whereabouts.outline);
    sighting.frame.up = whereabouts.up;
  }
  Find find{outline};
  if (room && !outline.mask.empty() && LongerSide(outline.box.size()) >= kMinRegionSide) {
    // This spares the model the work of cutting the object out again.
    ASSIGN_OR_RETURN(find, RecogniseOutline(model, sighting.frame, outline, options));
  }
  const bool asked_already = !find.recognition.candidates.empty() && !sighting.region.mask.empty();
  if (!find.recognition.instance_known && !asked_already) {
    ASSIGN_OR_RETURN(find.recognition, model.Recognize(sighting, options.recognize));
  }
  find.recognition.box = bounds;
  return PlaceObject(std::move(find), sighting.frame, room, options.with_masks);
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
    if (absl::IsCancelled(objects.back().status())) return objects.back().status();
  }
  return objects;
}

}  // namespace whatsit
