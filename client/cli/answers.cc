#include "client/cli/answers.h"

#include <string>

#include "absl/strings/str_format.h"
#include "client/cli/sources/files.h"
#include "core/base/status.h"
#include "core/codec/encode.h"
#include "core/report/draw.h"

namespace whatsit::cli {

Answer ToAnswer(const v1::RecognizedObject& object) {
  const v1::Box& box = object.box();
  Answer answer{.box = {box.x(), box.y(), box.width(), box.height()},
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

absl::Status WriteDrawing(std::span<const Input> inputs, size_t index, const Answer& answer,
                          const std::filesystem::path& folder) {
  const std::string& image = inputs[index].image;
  ASSIGN_OR_RETURN(const Sighting sighting, LoadSighting({.image = image}));
  ASSIGN_OR_RETURN(const std::string png, EncodePng(DrawAnswers(sighting.frame.rgb, {answer})));
  const int digits = static_cast<int>(std::to_string(inputs.size()).size());
  return WriteFile(folder / absl::StrFormat("%0*d-%s.png", digits, index + 1,
                                            std::filesystem::path(image).stem().string()),
                   png);
}

}  // namespace whatsit::cli
