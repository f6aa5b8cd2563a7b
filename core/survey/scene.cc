#include <algorithm>
#include <functional>
#include <iterator>
#include <opencv2/core.hpp>

#include "core/base/status.h"
#include "core/image/region.h"
#include "core/scene/backdrop_segmentation.h"
#include "core/scene/depth_segmentation.h"
#include "core/survey/place.h"
#include "core/survey/questions.h"
#include "core/survey/survey.h"

namespace whatsit {
namespace {

using Method = SceneSurvey::Method;

// A frame that shows this much bare furniture, and nothing on it, is empty.
constexpr float kMinBareShare = 0.7F;
// Shares of the picture: of what reaches in along its edge, and of an unnamed blob's box.
constexpr float kMinClutterShare = 0.03F;
constexpr float kMinGroupShare = 0.08F;
// A blob that fills more of its box is one object.
constexpr float kMinCompactFill = 0.7F;

bool IsNamed(const Find& find) { return find.recognition.instance_known; }

bool MayBeSeveral(const Find& find, const cv::Size& picture) {
  const cv::Rect& box = find.outline.box;
  return !IsNamed(find) && (box.area() > kMinGroupShare * picture.area() ||
                            cv::countNonZero(find.outline.mask) < kMinCompactFill * box.area());
}

// Puts what a search has found in the place of the unnamed blobs that it lies in. Where it found
// just what a blob shows, the blob's sharper outline has had its say.
void Merge(std::vector<Find> searched, std::vector<Find>& blobs) {
  const auto share_of = [](const Find& own, const Find& other) {
    return static_cast<float>((own.outline.box & other.outline.box).area()) /
           own.outline.box.area();
  };
  std::erase_if(searched, [&](const Find& find) {
    return std::ranges::any_of(blobs, [&](const Find& blob) {
      return IsNamed(blob) ? share_of(find, blob) > 0.5F
                           : share_of(find, blob) > 0.7F && share_of(blob, find) > 0.7F;
    });
  });
  std::erase_if(blobs, [&](const Find& blob) {
    return !IsNamed(blob) && std::ranges::any_of(searched, [&](const Find& find) {
      return std::max(share_of(find, blob), share_of(blob, find)) > 0.5F;
    });
  });
  std::ranges::move(searched, std::back_inserter(blobs));
}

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
      ASSIGN_OR_RETURN(Finds finds, Resolve(by_depth, RecogniseOutline));
      if (!finds.objects.empty()) return Report(Method::kDepth, std::move(finds));
      bare = by_depth.RoomShare() > kMinBareShare;
    }
    if (const auto by_colour = BackdropSegmentation::Of(frame_.rgb)) {
      ASSIGN_OR_RETURN(Finds finds, Resolve(*by_colour, RecogniseBlob));
      if (!bare) return CompleteBySearch(std::move(finds), *by_colour);
      // What has no height is a flat object if it is recognised, and otherwise a stain or an edge.
      std::erase_if(finds.objects, std::not_fn(IsNamed));
      if (!finds.objects.empty()) return Report(Method::kBackdrop, std::move(finds));
    }
    if (bare) return SceneSurvey{Method::kDepth};
    ASSIGN_OR_RETURN(std::vector<Find> found, SearchUpright(model_, frame_, options_));
    return Report(Method::kSearch, {std::move(found)});
  }

 private:
  absl::StatusOr<Finds> Resolve(const Segmentation& segmentation, auto recognise) const {
    return ResolveObjects(segmentation, options_.max_objects, [&](Outline outline) {
      return recognise(model_, frame_, std::move(outline), options_);
    });
  }

  // A blob on a backdrop may be objects that touch, or a whole shelf before a plain wall.
  absl::StatusOr<SceneSurvey> CompleteBySearch(Finds finds, const Segmentation& blobs) const {
    const cv::Size size = frame_.rgb.size();
    const bool cluttered = std::ranges::any_of(blobs.pieces(), [&](const Piece& piece) {
      return piece.doubtful && piece.area_pixels > kMinClutterShare * size.area();
    });
    const auto may_be_several = [&](const Find& find) { return MayBeSeveral(find, size); };
    if (cluttered || std::ranges::any_of(finds.objects, may_be_several)) {
      absl::StatusOr<std::vector<Find>> found = SearchUpright(model_, frame_, options_);
      // A model that cannot search has still told what the blobs are.
      if (!found.ok() && (finds.objects.empty() || !absl::IsFailedPrecondition(found.status()))) {
        return found.status();
      }
      if (found.ok()) Merge(*std::move(found), finds.objects);
    }
    return Report(cluttered ? Method::kSearch : Method::kBackdrop, std::move(finds));
  }

  SceneSurvey Report(Method method, Finds finds) const {
    if (std::ssize(finds.objects) > options_.max_objects) {
      finds.objects.resize(options_.max_objects);
      finds.truncated = true;
    }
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
