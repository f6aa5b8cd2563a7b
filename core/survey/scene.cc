#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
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

// Other ways to join or part pieces, in a frame. Blobs have a search to fall back on.
constexpr int kWaysByDepth = 30;
constexpr int kWaysOnBackdrop = 6;
// A frame that shows this much bare furniture, and nothing on it, is empty.
constexpr float kMinBareShare = 0.7F;
// Shares of the picture: of what reaches in along its edge, and of an unnamed blob's box.
constexpr float kMinClutterShare = 0.03F;
constexpr float kMinGroupShare = 0.08F;
// With more blobs beside such clutter, the backdrop is only the gaps in it.
constexpr size_t kMaxBlobsAmidClutter = 12;
// A blob that fills more of its box is one object.
constexpr float kMinCompactFill = 0.7F;

bool IsNamed(const Find& find) { return find.recognition.instance_known; }

bool MayBeSeveral(const Find& find, const cv::Size& picture) {
  const cv::Rect& box = find.outline.box;
  return !IsNamed(find) && (box.area() > kMinGroupShare * picture.area() ||
                            cv::countNonZero(find.outline.mask) < kMinCompactFill * box.area());
}

// Puts what a search has found in the place of the unnamed blobs that it lies in. Where it found
// just what a blob shows, the blob's outline has had its say, unless clutter has spoilt that.
void Merge(std::vector<Find> searched, bool cluttered, std::vector<Find>& blobs) {
  const auto share_of = [](const Find& own, const Find& other) {
    return static_cast<float>((own.outline.box & other.outline.box).area()) /
           own.outline.box.area();
  };
  std::erase_if(searched, [&](const Find& find) {
    return std::ranges::any_of(blobs, [&](const Find& blob) {
      return IsNamed(blob)
                 ? share_of(find, blob) > 0.5F
                 : !cluttered && share_of(find, blob) > 0.7F && share_of(blob, find) > 0.7F;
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
      ASSIGN_OR_RETURN(Finds finds, Resolve(by_depth, RecogniseOutline, kWaysByDepth));
      if (!finds.objects.empty()) return Report(Method::kDepth, std::move(finds));
      bare = by_depth.RoomShare() > kMinBareShare;
    }
    const std::unique_ptr<Segmentation> blobs = BackdropSegmentation::Of(frame_.rgb);
    if (bare) return SurveyBareTable(blobs.get());
    if (blobs && (!IsCluttered(*blobs) || blobs->pieces().size() <= kMaxBlobsAmidClutter)) {
      return SurveyBackdrop(*blobs);
    }
    ASSIGN_OR_RETURN(std::vector<Find> found, SearchUpright(model_, frame_, options_));
    return Report(Method::kSearch, {std::move(found)});
  }

 private:
  absl::StatusOr<Finds> Resolve(const Segmentation& segmentation, auto recognise,
                                int other_ways) const {
    return ResolveObjects(segmentation, {options_.max_objects, other_ways}, [&](Outline outline) {
      return recognise(model_, frame_, std::move(outline), options_);
    });
  }

  // Whether much reaches in along the picture's edge.
  bool IsCluttered(const Segmentation& blobs) const {
    return std::ranges::any_of(blobs.pieces(), [&](const Piece& piece) {
      return piece.doubtful && piece.area_pixels > kMinClutterShare * frame_.rgb.total();
    });
  }

  // What has no height is a flat object if it is recognised, and otherwise a stain or an edge.
  absl::StatusOr<SceneSurvey> SurveyBareTable(const Segmentation* blobs) const {
    if (!blobs) return SceneSurvey{Method::kDepth};
    ASSIGN_OR_RETURN(Finds finds, Resolve(*blobs, RecogniseBlob, kWaysOnBackdrop));
    std::erase_if(finds.objects, std::not_fn(IsNamed));
    const Method method = finds.objects.empty() ? Method::kDepth : Method::kBackdrop;
    return Report(method, std::move(finds));
  }

  // A blob on a backdrop may be objects that touch, or a whole shelf before a plain wall.
  absl::StatusOr<SceneSurvey> SurveyBackdrop(const Segmentation& blobs) const {
    const bool cluttered = IsCluttered(blobs);
    ASSIGN_OR_RETURN(Finds finds, cluttered ? Resolve(blobs, RecogniseOutline, 0)
                                            : Resolve(blobs, RecogniseBlob, kWaysOnBackdrop));
    const auto may_be_several = [&](const Find& find) {
      return MayBeSeveral(find, frame_.rgb.size());
    };
    if (cluttered || std::ranges::any_of(finds.objects, may_be_several)) {
      absl::StatusOr<std::vector<Find>> found = SearchUpright(model_, frame_, options_);
      // A model that cannot search has still told what the blobs are, if they are all there is.
      if (!found.ok() && (cluttered || !absl::IsFailedPrecondition(found.status()))) {
        return found.status();
      }
      if (found.ok()) Merge(*std::move(found), cluttered, finds.objects);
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
