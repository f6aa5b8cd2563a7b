#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/image/frame.h"
#include "core/model/model.h"

// What is in a camera frame, where, and which way it faces. Both functions run on the calling
// thread alone, and may be called from many at once.

namespace whatsit {

struct SurveyOptions {
  absl::Status CheckCancelled() const {
    return cancelled && cancelled() ? absl::CancelledError("the caller gave up") : absl::OkStatus();
  }

  RecognizeOptions recognize;
  // Whether to return outlines.
  bool with_masks = false;
  // Bounds the work for one frame. A crowded shelf has a few dozen.
  int max_objects = 100;
  // Asked between objects; true ends the survey with Cancelled. May be empty.
  std::function<bool()> cancelled;
};

// A rotation, of unit length, with w >= 0.
struct UnitQuaternion {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;
};

// Metric values are in the frame's optical frame, and need its depth and camera.
struct SurveyedObject {
  // Its box is in the frame's pixels.
  Recognition recognition;
  // Of the size of that box, and 255 on the object. Empty if not asked for, or not known.
  cv::Mat1b mask;
  // The centre of the whole object's upright box, hidden sides included.
  std::optional<cv::Point3f> position_metres;
  // The sides of that box; z is its height. With an orientation, x and y are along the object's own
  // axes. Without one, x is the longer of the two.
  std::optional<cv::Point3f> extent_metres;
  // Camera from object, whose z is up and whose x points at the camera at angle 0. Absent without
  // a known angle, if it is not known which way is up, and for an object that has toppled.
  std::optional<UnitQuaternion> orientation;
};

// Answers for each of the caller's regions, in their order. An empty Region stands for a frame
// that shows one object. A region that is unusable (RegionBounds) fails alone. The whole call fails
// with InvalidArgument if there are more than `max_objects`, or with Cancelled.
absl::StatusOr<std::vector<absl::StatusOr<SurveyedObject>>> SurveyRegions(
    const Model& model, const Frame& frame, std::span<const Region> regions,
    const SurveyOptions& options);

struct SceneSurvey {
  enum class Method {
    kDepth,     // What stands on tables and shelves, taught or not.
    kBackdrop,  // What differs from a plain backdrop, taught or not.
    kSearch,    // Taught objects only: in clutter, a stranger cannot be told from the background.
  };

  Method method = Method::kDepth;
  // The named ones first, and then from left to right. None in an empty scene.
  std::vector<SurveyedObject> objects;
  // Whether there were more than `max_objects`, and some were left out.
  bool truncated = false;
};

// Finds the objects itself, by the first of the methods that suits the frame. InvalidArgument if
// the frame is unusable; FailedPrecondition, with the cause and the remedy, if it cannot be
// searched; or Cancelled.
absl::StatusOr<SceneSurvey> SurveyScene(const Model& model, const Frame& frame,
                                        const SurveyOptions& options);

}  // namespace whatsit
