#include "client/cli/answers.h"

namespace whatsit::cli {

cv::Rect ToRect(const v1::Box& box) { return {box.x(), box.y(), box.width(), box.height()}; }

Answer ToAnswer(const v1::RecognizedObject& object) {
  Answer answer{.box = ToRect(object.box()),
                .instance = object.instance(),
                .category = object.category(),
                .confidence = object.confidence(),
                .instance_named = object.has_instance(),
                .category_named = object.has_category(),
                .angle_named = object.has_angle_degrees()};
  if (object.has_angle_degrees()) answer.angle_degrees = object.angle_degrees();
  // The caller may have asked for no candidates.
  if (object.candidates().empty()) return answer;
  const v1::Candidate& first = object.candidates(0);
  answer.instance = first.instance();
  answer.category = first.category();
  if (first.has_angle_degrees()) answer.angle_degrees = first.angle_degrees();
  return answer;
}

}  // namespace whatsit::cli
