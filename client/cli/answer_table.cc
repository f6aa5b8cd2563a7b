#include "client/cli/answer_table.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/wording.h"
#include "core/base/angles.h"

namespace whatsit::cli {
namespace {

// Wrapped after rounding, so that 359.97 reads 0.0.
std::string Angle(float degrees) {
  return absl::StrFormat("%.1f°", WrapDegrees(std::round(degrees * 10) / 10));
}

// Cut off, so that nothing reads as surer than it is.
std::string Confidence(float probability) {
  return absl::StrFormat("%.1f%%", std::floor(probability * 1000) / 10);
}

std::vector<std::string> Whereabouts(const v1::RecognizedObject& object, bool with_box) {
  std::vector<std::string> notes;
  if (const v1::Box& box = object.box(); with_box) {
    notes.push_back(
        absl::StrFormat("box %dx%d at %d,%d", box.width(), box.height(), box.x(), box.y()));
  }
  if (const v1::Vector3& p = object.position(); object.has_position()) {
    notes.push_back(absl::StrFormat("position %.3f,%.3f,%.3f m", p.x(), p.y(), p.z()));
  }
  if (const v1::Vector3& e = object.extent(); object.has_extent()) {
    notes.push_back(absl::StrFormat("extent %.3fx%.3fx%.3f m", e.x(), e.y(), e.z()));
  }
  if (const v1::Quaternion& q = object.orientation(); object.has_orientation()) {
    notes.push_back(absl::StrFormat("orientation %.3f,%.3f,%.3f,%.3f", q.x(), q.y(), q.z(), q.w()));
  }
  return notes;
}

std::string Notes(const v1::RecognizedObject& object, const Question& question) {
  std::vector<std::string> notes = Whereabouts(object, question.scene);
  if (!object.alternative_angles_degrees().empty()) {
    notes.push_back("looks the same at " +
                    absl::StrJoin(object.alternative_angles_degrees(), ", ",
                                  [](std::string* out, float angle) { *out += Angle(angle); }));
  }
  if (!object.candidates().empty() && (question.max_candidates || !object.has_instance())) {
    notes.push_back("guesses: " + absl::StrJoin(object.candidates(), ", ",
                                                [](std::string* out, const v1::Candidate& guess) {
                                                  *out += guess.instance() + " " +
                                                          Confidence(guess.confidence());
                                                }));
  }
  return absl::StrJoin(notes, "; ");
}

}  // namespace

Table AnswerTable() {
  constexpr auto kRight = Table::Align::kRight;
  return Table(
      {{"IMAGE"}, {"INSTANCE"}, {"CATEGORY"}, {"ANGLE", kRight}, {"CONFIDENCE", kRight}, {""}});
}

void AddAnswerRows(const std::string& name, const v1::RecognizeResponse& response,
                   const Question& question, Table& table) {
  if (response.objects().empty()) table.AddRow({name, "(no objects)"});
  for (const v1::RecognizedObject& object : response.objects()) {
    table.AddRow({name, object.has_instance() ? object.instance() : "(unknown)",
                  OrNothing(object.category()),
                  object.has_angle_degrees() ? Angle(object.angle_degrees()) : kNothing,
                  object.has_instance() ? Confidence(object.confidence()) : kNothing,
                  Notes(object, question)});
  }
}

}  // namespace whatsit::cli
