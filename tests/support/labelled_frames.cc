#include "tests/support/labelled_frames.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/core.hpp>
#include <opencv2/core/quaternion.hpp>

#include "absl/strings/str_cat.h"
#include "core/render/turntable.h"
#include "core/report/scene_score.h"

namespace whatsit {
namespace {

// Without an orientation, the longer side comes first.
float ExtentError(const SurveyedObject& object, cv::Point3f truth) {
  if (!object.orientation && truth.x < truth.y) std::swap(truth.x, truth.y);
  return static_cast<float>(cv::norm(cv::Vec3f(*object.extent_metres - truth), cv::NORM_INF));
}

}  // namespace

LabelledFrame Photograph(const Stage& stage, const StageShot& shot, Random random) {
  const StagePicture picture = RenderStage(stage, shot);
  LabelledFrame labelled{WithSensorNoise(picture.frame, random)};
  labelled.frame.up.reset();
  for (size_t i = 0; i < stage.props.size(); ++i) {
    const SyntheticObject& object = *stage.props[i].object;
    const PropTruth& truth = picture.truths[i];
    if (truth.box.empty()) continue;
    labelled.labels.push_back(
        {object.instance, truth.box, truth.camera_from_object, object.extent_metres});
  }
  return labelled;
}

TrainingSet OnTurntable(std::span<const SyntheticObject> objects, int views_per_ring,
                        const std::vector<float>& elevations_degrees) {
  TrainingSet set;
  for (const SyntheticObject& object : objects) {
    TrainingObject& taught = set.emplace_back(TrainingObject{object.instance, object.category});
    for (const float elevation : elevations_degrees) {
      for (int view = 0; view < views_per_ring; ++view) {
        const float angle = 360.F * view / views_per_ring;
        taught.views.push_back(
            {absl::StrCat(angle, "/", elevation), {angle, elevation}, [=, &object] {
               return RenderOnTurntable(object, {angle, elevation});
             }});
      }
    }
  }
  return set;
}

float DegreesApart(const UnitQuaternion& a, const cv::Matx33f& b) {
  const cv::Matx33f between = cv::Quatf(a.w, a.x, a.y, a.z).toRotMat3x3().t() * b;
  return Degrees(std::acos(std::clamp(static_cast<float>(cv::trace(between) - 1) / 2, -1.F, 1.F)));
}

std::vector<const SurveyedObject*> MatchLabels(std::span<const ObjectLabel> labels,
                                               std::span<const SurveyedObject> objects) {
  std::vector<LabelledBox> boxes;
  for (const ObjectLabel& label : labels) boxes.push_back({label.box});
  // Each answer is named after its place.
  std::vector<Answer> answers;
  for (const SurveyedObject& object : objects) {
    answers.push_back({object.recognition.box, std::to_string(answers.size())});
  }
  SceneScore score;
  score.AddScene(boxes, answers);
  std::vector<const SurveyedObject*> matches;
  for (const Outcome& outcome : score.outcomes()) {
    matches.push_back(outcome.HasCandidate() ? &objects[std::stoi(outcome.answer.instance)]
                                             : nullptr);
  }
  return matches;
}

void SurveyScore::Add(std::span<const ObjectLabel> labels,
                      std::span<const SurveyedObject> objects) {
  labelled += static_cast<int>(labels.size());
  reported += static_cast<int>(objects.size());
  for (const SurveyedObject& object : objects) named += object.recognition.instance_known ? 1 : 0;
  const std::vector<const SurveyedObject*> matches = MatchLabels(labels, objects);
  for (size_t i = 0; i < labels.size(); ++i) {
    if (!matches[i]) continue;
    const SurveyedObject& object = *matches[i];
    ++found;
    if (object.recognition.candidates.front().object_id == labels[i].instance) {
      ++first_right;
      named_right += object.recognition.instance_known ? 1 : 0;
    }
    const std::optional<Pose>& truth = labels[i].camera_from_object;
    if (truth && object.position_metres) {
      position_errors_metres.push_back(cv::norm(*object.position_metres - truth->translation));
      extent_errors_metres.push_back(ExtentError(object, labels[i].extent_metres));
    }
    if (truth && object.orientation) {
      orientation_errors_degrees.push_back(DegreesApart(*object.orientation, truth->rotation));
    }
  }
}

float Quantile(std::vector<float> values, double share) {
  if (values.empty()) return std::numeric_limits<float>::quiet_NaN();
  const auto place = values.begin() + std::lround(share * (values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace whatsit
