#include "server/rpc/answer.h"

#include <algorithm>

namespace whatsit::server {
namespace {

v1::PathStep::Level ToLevel(PathStep::Level level) {
  switch (level) {
    case PathStep::Level::kCategory:
      return v1::PathStep::CATEGORY;
    case PathStep::Level::kInstance:
      return v1::PathStep::INSTANCE;
    case PathStep::Level::kView:
      return v1::PathStep::VIEW;
    case PathStep::Level::kPose:
      return v1::PathStep::POSE;
  }
  return v1::PathStep::LEVEL_UNSPECIFIED;
}

void WriteBox(const cv::Rect& rect, v1::Box& box) {
  box.set_x(rect.x);
  box.set_y(rect.y);
  box.set_width(rect.width);
  box.set_height(rect.height);
}

v1::RecognizeResponse::SceneMethod ToMethod(SceneSurvey::Method method) {
  switch (method) {
    case SceneSurvey::Method::kDepth:
      return v1::RecognizeResponse::DEPTH;
    case SceneSurvey::Method::kBackdrop:
      return v1::RecognizeResponse::BACKDROP;
    case SceneSurvey::Method::kSearch:
      return v1::RecognizeResponse::SEARCH;
  }
  return v1::RecognizeResponse::SCENE_METHOD_UNSPECIFIED;
}

void WriteMask(const cv::Mat1b& mask, v1::RawImage& raw) {
  raw.set_encoding("mono8");
  raw.set_width(mask.cols);
  raw.set_height(mask.rows);
  raw.set_step(mask.cols);
  raw.mutable_data()->reserve(mask.total());
  for (int row = 0; row < mask.rows; ++row)
    raw.mutable_data()->append(mask.ptr<char>(row), mask.cols);
}

void WriteXyz(const auto& value, auto& message) {
  message.set_x(value.x);
  message.set_y(value.y);
  message.set_z(value.z);
}

void WritePlacement(const SurveyedObject& object, v1::RecognizedObject& answer) {
  if (object.position_metres) WriteXyz(*object.position_metres, *answer.mutable_position());
  if (object.extent_metres) WriteXyz(*object.extent_metres, *answer.mutable_extent());
  if (!object.orientation) return;
  WriteXyz(*object.orientation, *answer.mutable_orientation());
  answer.mutable_orientation()->set_w(object.orientation->w);
}

void WritePose(const PoseEstimate& pose, v1::RecognizedObject& answer) {
  answer.set_angle_degrees(pose.angle_degrees);
  if (pose.angle_stddev_degrees) answer.set_angle_stddev_degrees(*pose.angle_stddev_degrees);
  answer.mutable_alternative_angles_degrees()->Add(pose.alternative_angles_degrees.begin(),
                                                   pose.alternative_angles_degrees.end());
}

void WriteKnown(const Recognition& recognition, const ObjectNames& names,
                v1::RecognizedObject& answer) {
  const Candidate& best = recognition.candidates.front();
  const ObjectName& name = names.at(best.object_id);
  answer.set_confidence(best.confidence);
  const bool moved = recognition.trained_category.value_or(name.category) != name.category;
  answer.set_category_confidence(moved ? best.confidence : recognition.category_confidence);
  const bool category_known = moved ? recognition.instance_known : recognition.category_known;
  if (category_known && !name.category.empty()) answer.set_category(name.category);
  if (!recognition.instance_known) return;
  answer.set_instance(name.instance);
  if (best.elevation_degrees) answer.set_elevation_degrees(*best.elevation_degrees);
  if (recognition.angle_known && best.pose) WritePose(*best.pose, answer);
}

void WriteCandidate(const Candidate& candidate, const ObjectName& name, bool with_view,
                    v1::Candidate& out) {
  if (!name.category.empty()) out.set_category(name.category);
  out.set_instance(name.instance);
  if (candidate.pose) out.set_angle_degrees(candidate.pose->angle_degrees);
  out.set_confidence(candidate.confidence);
  if (with_view) out.set_best_view_id(StoredViewId(candidate.view_id));
}

void WriteStep(const PathStep& step, v1::PathStep& out) {
  out.set_level(ToLevel(step.level));
  out.set_score(step.score);
  if (step.angle_degrees) out.set_angle_degrees(*step.angle_degrees);
}

}  // namespace

void WriteAnswer(const SurveyedObject& object, const ObjectNames& names, const AnswerParts& parts,
                 v1::RecognizedObject& answer) {
  const Recognition& recognition = object.recognition;
  WriteBox(recognition.box, *answer.mutable_box());
  if (!object.mask.empty()) WriteMask(object.mask, *answer.mutable_mask());
  WritePlacement(object, answer);
  answer.set_used_backbone(recognition.used_backbone);
  WriteKnown(recognition, names, answer);
  const size_t count = std::min<size_t>(parts.max_candidates, recognition.candidates.size());
  for (const Candidate& candidate : std::span(recognition.candidates).first(count)) {
    WriteCandidate(candidate, names.at(candidate.object_id), parts.best_view,
                   *answer.add_candidates());
  }
  if (!parts.path) return;
  for (const PathStep& step : recognition.path) WriteStep(step, *answer.add_path());
}

void WriteScene(const SceneSurvey& scene, const ObjectNames& names, const AnswerParts& parts,
                v1::RecognizeResponse& response) {
  response.set_scene_method(ToMethod(scene.method));
  response.set_truncated(scene.truncated);
  for (const SurveyedObject& object : scene.objects) {
    WriteAnswer(object, names, parts, *response.add_objects());
  }
}

}  // namespace whatsit::server
