#include <algorithm>

#include "core/base/status.h"
#include "core/image/region.h"
#include "core/scene/backdrop_segmentation.h"
#include "core/scene/depth_segmentation.h"
#include "core/survey/place.h"
#include "core/survey/survey.h"

namespace whatsit {
namespace {

using Method = SceneSurvey::Method;

// A frame that shows this much bare furniture, and nothing on it, is empty.
constexpr float kMinBareShare = 0.7F;

bool IsNamed(const Find& find) { return find.recognition.instance_known; }

class Surveyor {
 public:
  Surveyor(const Model& model, const Frame& frame, const SurveyOptions& options)
      : model_(model), frame_(frame), options_(options) {
    if (!frame.depth_metres.empty()) room_.emplace(frame);
  }

  absl::StatusOr<SceneSurvey> Survey() {
    bool bare = false;
    if (room_ && !room_->panels().empty()) {
      const DepthSegmentation by_depth(frame_, *room_, {{0, 0}, frame_.rgb.size()});
      frame_.up = by_depth.up();
      ASSIGN_OR_RETURN(Finds finds, Resolve(by_depth));
      if (!finds.objects.empty()) return Report(Method::kDepth, std::move(finds));
      bare = by_depth.RoomShare() > kMinBareShare;
    }
    if (const auto by_colour = BackdropSegmentation::Of(frame_.rgb)) {
      ASSIGN_OR_RETURN(Finds finds, Resolve(*by_colour));
      // What has no height is a flat object if it is recognised, and otherwise a stain or an edge.
      if (bare) std::erase_if(finds.objects, std::not_fn(IsNamed));
      if (!finds.objects.empty() || (!bare && by_colour->pieces().empty())) {
        return Report(Method::kBackdrop, std::move(finds));
      }
    }
    if (bare) return SceneSurvey{Method::kDepth};
    ASSIGN_OR_RETURN(Finds finds, Search());
    return Report(Method::kSearch, std::move(finds));
  }

 private:
  absl::StatusOr<Finds> Resolve(const Segmentation& segmentation) const {
    return ResolveObjects(segmentation, options_.max_objects,
                          [&](const Outline& outline) -> absl::StatusOr<Recognition> {
                            RETURN_IF_ERROR(options_.CheckCancelled());
                            return model_.Recognize({frame_, outline.ToRegion(frame_.rgb.size())},
                                                    options_.recognize);
                          });
  }

  absl::StatusOr<Finds> Search() const {
    RETURN_IF_ERROR(options_.CheckCancelled());
    ASSIGN_OR_RETURN(std::vector<Recognition> found, model_.Search(frame_, options_.recognize));
    Finds finds{.truncated = std::ssize(found) > options_.max_objects};
    found.resize(std::min<size_t>(found.size(), options_.max_objects));
    for (Recognition& recognition : found) {
      Outline outline{recognition.box};
      if (!recognition.mask.empty()) outline.mask = recognition.mask(outline.box) != 0;
      recognition.mask.release();
      finds.objects.push_back({std::move(outline), std::move(recognition)});
    }
    return finds;
  }

  SceneSurvey Report(Method method, Finds finds) const {
    std::ranges::stable_sort(finds.objects, {}, [](const Find& find) {
      return std::pair(!IsNamed(find), find.recognition.box.x);
    });
    SceneSurvey survey{.method = method, .truncated = finds.truncated};
    for (Find& find : finds.objects) {
      survey.objects.push_back(
          PlaceObject(std::move(find), frame_, room_ ? &*room_ : nullptr, options_.with_masks));
    }
    return survey;
  }

  const Model& model_;
  // Gains `up` once that is found.
  Frame frame_;
  const SurveyOptions& options_;
  std::optional<Room> room_;
};

}  // namespace

absl::StatusOr<SceneSurvey> SurveyScene(const Model& model, const Frame& frame,
                                        const SurveyOptions& options) {
  RETURN_IF_ERROR(RegionBounds({frame}).status());
  return Surveyor(model, frame, options).Survey();
}

}  // namespace whatsit
