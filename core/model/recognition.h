#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

namespace whatsit {

struct RecognizeOptions {
  // How many guesses to return. The answer does not depend on it.
  int max_candidates = 3;
  // An instance or a category is named from this confidence on. At the default, naming wrongly
  // counts nine times as much as saying "unknown".
  float min_confidence = 0.9F;
};

struct PoseEstimate {
  float angle_degrees = 0;  // In [0, 360).
  // Absent if the method has no measure of it.
  std::optional<float> angle_stddev_degrees;
  // Other angles from which the object looks the same, most likely first.
  std::vector<float> alternative_angles_degrees;
};

// A guess at what the object is.
struct Candidate {
  std::string object_id;
  // The probability that the object is this instance.
  float confidence = 0;
  // Absent for an object that was taught without angles.
  std::optional<PoseEstimate> pose;
  // The nearest of the taught elevations, if any were given.
  std::optional<float> elevation_degrees;
  // The taught view that matches best.
  std::string view_id;
  // The sides of the object's upright box along its own axes, if its taught views tell.
  std::optional<cv::Point3f> extent_metres;
};

// One node on the way from the root of the tree to the first candidate's leaf.
struct PathStep {
  enum class Level { kCategory, kInstance, kView, kPose };

  Level level = Level::kCategory;
  float score = 0;
  // The middle of a view's slice of angles, or a pose's own angle.
  std::optional<float> angle_degrees;
};

// What a model makes of one region. The answer is the first candidate, as far as it is known.
struct Recognition {
  // The caller's box or mask within the picture; without either, the whole picture.
  cv::Rect box;
  // Of the frame's size, and non-zero on the object. Empty unless Model::Search found its outline.
  cv::Mat1b mask;
  // Best first, also for a stranger. At least one.
  std::vector<Candidate> candidates;
  // The probability that the object is of the first candidate's category.
  float category_confidence = 0;
  // The category that this is about, as the model was taught it; absent if it was given none. If
  // the object has moved to another since, only its own confidence speaks for that one.
  std::optional<std::string> trained_category;
  bool instance_known = false;
  // Also true whenever the instance is known.
  bool category_known = false;
  // False if the instance is unknown, or its angle is no more than a guess: it has none, or the
  // object seems to be seen from a side that was not taught.
  bool angle_known = false;
  // Whether the fast answer was unsure, and the model's backbone was asked.
  bool used_backbone = false;
  // Empty if the method has no tree.
  std::vector<PathStep> path;
};

}  // namespace whatsit
