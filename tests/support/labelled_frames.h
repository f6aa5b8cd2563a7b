#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/training_set.h"
#include "core/render/stage.h"
#include "core/survey/survey.h"

// Whole frames with the truth about their objects, and how well a survey of them did.

namespace whatsit {

struct ObjectLabel {
  // The model's id for it.
  std::string instance;
  cv::Rect box;
  // These two are known of rendered objects only.
  std::optional<Pose> camera_from_object;
  cv::Point3f extent_metres;
};

struct LabelledFrame {
  Frame frame;
  std::vector<ObjectLabel> labels;
};

// With sensor noise and without `up`. Props that are out of sight have no label.
LabelledFrame Photograph(const Stage& stage, const StageShot& shot, Random random);

// Masked views with depth, in a ring at each elevation. Ids are the instances' names. The objects
// must outlive the set.
TrainingSet OnTurntable(std::span<const SyntheticObject> objects, int views_per_ring,
                        const std::vector<float>& elevations_degrees);

// The angle of the rotation from one to the other.
float DegreesApart(const UnitQuaternion& a, const cv::Matx33f& b);

// For each label, the object that SceneScore matches with it, or null.
std::vector<const SurveyedObject*> MatchLabels(std::span<const ObjectLabel> labels,
                                               std::span<const SurveyedObject> objects);

// Counts over many frames.
struct SurveyScore {
  void Add(std::span<const ObjectLabel> labels, std::span<const SurveyedObject> objects);

  int labelled = 0;
  int reported = 0;
  int named = 0;
  // Of the labelled: matched; with the right first candidate too; and named too.
  int found = 0;
  int first_right = 0;
  int named_right = 0;
  // Of the found objects that have each.
  std::vector<float> position_errors_metres;
  std::vector<float> extent_errors_metres;  // Of the worst side.
  std::vector<float> orientation_errors_degrees;
};

// The value that `share` of them are below. NaN if there are none.
float Quantile(std::vector<float> values, double share);

}  // namespace whatsit
