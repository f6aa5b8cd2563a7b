#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/answers.h"
#include "client/cli/ask.h"
#include "client/cli/commands.h"
#include "client/cli/json_line.h"
#include "client/cli/records.h"
#include "client/cli/terminal/table.h"
#include "client/cli/wording.h"
#include "core/base/angles.h"
#include "core/base/status.h"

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

std::string Notes(const v1::RecognizedObject& object, bool list_candidates) {
  std::vector<std::string> notes;
  if (!object.alternative_angles_degrees().empty()) {
    notes.push_back("looks the same at " +
                    absl::StrJoin(object.alternative_angles_degrees(), ", ",
                                  [](std::string* out, float angle) { *out += Angle(angle); }));
  }
  if (!object.candidates().empty() && (list_candidates || !object.has_instance())) {
    notes.push_back("guesses: " + absl::StrJoin(object.candidates(), ", ",
                                                [](std::string* out, const v1::Candidate& guess) {
                                                  *out += guess.instance() + " " +
                                                          Confidence(guess.confidence());
                                                }));
  }
  return absl::StrJoin(notes, "; ");
}

std::vector<std::string> Row(const Input& input, const v1::RecognizedObject& object,
                             bool list_candidates) {
  return {input.name,
          object.has_instance() ? object.instance() : "(unknown)",
          OrNothing(object.category()),
          object.has_angle_degrees() ? Angle(object.angle_degrees()) : kNothing,
          object.has_instance() ? Confidence(object.confidence()) : kNothing,
          Notes(object, list_candidates)};
}

}  // namespace

absl::Status RunRecognize(const Context& context, const RecognizeOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<Input> inputs, GatherInputs(options.inputs, context.console));
  const client::Client client(context.server);
  const Question& question = options.question;
  if (!question.model.empty()) {
    RETURN_IF_ERROR(CheckText({question.model}));
    RETURN_IF_ERROR(client.GetModel(question.model).status());
  }

  constexpr auto kRight = Table::Align::kRight;
  Table table(
      {{"IMAGE"}, {"INSTANCE"}, {"CATEGORY"}, {"ANGLE", kRight}, {"CONFIDENCE", kRight}, {""}});
  FailedInputs failed(context.console, context.json);
  const auto on_answer = [&](size_t index, const v1::RecognizeResponse& response) {
    const Input& input = inputs[index];
    if (context.json) {
      context.console.Print(JsonLine().Add("image", input.name).Merge(response).Text());
    } else {
      table.AddRow(Row(input, response.objects(0), question.max_candidates.has_value()));
    }
    if (options.draw_folder.empty()) return absl::OkStatus();
    return WriteDrawing(inputs, index, ToAnswer(response.objects(0)), options.draw_folder);
  };
  const absl::Status status = AskAll(client, inputs, question, context.console, failed, on_answer);
  context.console.Print(table.Text());
  return status.ok() ? failed.Summary(inputs.size()) : status;
}

}  // namespace whatsit::cli
