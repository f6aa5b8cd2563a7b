#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/answers.h"
#include "client/cli/ask.h"
#include "client/cli/commands.h"
#include "client/cli/json_line.h"
#include "client/cli/records.h"
#include "client/cli/sources/files.h"
#include "client/cli/terminal/table.h"
#include "client/cli/wording.h"
#include "core/base/status.h"
#include "core/report/html_report.h"
#include "core/report/measures.h"

namespace whatsit::cli {
namespace {

// The names that one model was taught.
class Vocabulary {
 public:
  explicit Vocabulary(const v1::ModelDetails& model) {
    for (const v1::Object& object : model.objects()) {
      category_of_instance_[object.instance()] = object.category();
      if (!object.category().empty()) categories_.insert(object.category());
    }
  }

  Truth TruthOf(const Input& input) const {
    Truth truth{.instance = input.instance,
                .category = input.category,
                .angle_degrees = input.viewpoint.angle_degrees};
    const auto taught = category_of_instance_.find(input.instance);
    truth.instance_taught = taught != category_of_instance_.end();
    if (truth.instance_taught && truth.category.empty()) truth.category = taught->second;
    truth.category_taught = categories_.contains(truth.category);
    return truth;
  }

 private:
  std::map<std::string, std::string> category_of_instance_;
  std::set<std::string> categories_;
};

struct Evaluation {
  int model_version = 0;
  std::vector<Outcome> outcomes;
  // The file of each outcome.
  std::vector<std::string> images;
  size_t failed_count = 0;

  int64_t StrangerCount() const { return std::ranges::count_if(outcomes, &Outcome::IsStranger); }
};

void RequireLabels(std::vector<Input>& inputs) {
  for (Input& input : inputs) {
    if (!input.instance.empty() || !input.category.empty()) continue;
    input.problem.Update(absl::InvalidArgumentError(
        "no label says what it shows; use folders, --pattern or a manifest's instance column"));
  }
}

absl::StatusOr<Evaluation> Evaluate(const Context& context, std::span<const Input> inputs,
                                    const std::string& model_name, FailedInputs& failed) {
  const client::Client client(context.server);
  RETURN_IF_ERROR(CheckText({model_name}));
  ASSIGN_OR_RETURN(const v1::ModelDetails details, client.GetModel(model_name));
  const v1::Model& model = details.model();
  const Vocabulary vocabulary(details);
  // By its version, so that a training that ends meanwhile does not mix two models' answers.
  const Question question{.model = absl::StrCat(model.version()), .max_candidates = 1};
  Evaluation evaluation{.model_version = model.version()};
  const auto on_answer = [&](size_t index, const v1::RecognizeResponse& response) {
    evaluation.outcomes.push_back(
        {.truth = vocabulary.TruthOf(inputs[index]), .answer = ToAnswer(response.objects(0))});
    evaluation.images.push_back(inputs[index].image);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(AskAll(client, inputs, question, context.console, failed, on_answer));
  evaluation.failed_count = failed.count();
  return evaluation;
}

std::string Heading(const Evaluation& evaluation) {
  const int64_t strangers = evaluation.StrangerCount();
  return absl::StrFormat(
      "Model %d on %s%s", evaluation.model_version, Count(std::ssize(evaluation.outcomes), "view"),
      strangers > 0 ? absl::StrFormat(", of which %d show strangers", strangers) : "");
}

std::string AsJson(const Evaluation& evaluation) {
  JsonLine line;
  line.Add("model_version", evaluation.model_version)
      .Add("view_count", evaluation.outcomes.size())
      .Add("stranger_count", evaluation.StrangerCount())
      .Add("failed_count", evaluation.failed_count);
  for (const Measure& measure : MeasureOutcomes(evaluation.outcomes)) {
    line.Add(measure.key, measure.value);
  }
  return line.Text();
}

std::string AsTable(const Evaluation& evaluation) {
  Table table({{"MEASURE"}, {"VALUE", Table::Align::kRight}, {"VIEWS", Table::Align::kRight}});
  for (const Measure& measure : MeasureOutcomes(evaluation.outcomes)) {
    table.AddRow(
        {measure.label, FormatValue(measure.unit, measure.value), absl::StrCat(measure.cases)});
  }
  return Heading(evaluation) + "\n\n" + table.Text();
}

absl::Status WriteReport(const Evaluation& evaluation, const EvalOptions& options) {
  const auto picture_of = [&](size_t index) {
    return LoadSighting({.image = evaluation.images[index]}).value_or(Sighting()).frame.rgb;
  };
  const ReportHeading heading{.title = absl::StrJoin(options.inputs.sources, ", "),
                              .subtitle = Heading(evaluation)};
  return WriteFile(options.report_file, HtmlReport(heading, evaluation.outcomes, picture_of));
}

}  // namespace

absl::Status RunEval(const Context& context, const EvalOptions& options) {
  ASSIGN_OR_RETURN(std::vector<Input> inputs, GatherInputs(options.inputs, context.console));
  RequireLabels(inputs);
  FailedInputs failed(context.console, /*json=*/false);
  ASSIGN_OR_RETURN(const Evaluation evaluation, Evaluate(context, inputs, options.model, failed));
  if (!evaluation.outcomes.empty()) {
    context.console.Print(context.json ? AsJson(evaluation) : AsTable(evaluation));
    if (!options.report_file.empty()) RETURN_IF_ERROR(WriteReport(evaluation, options));
  }
  return failed.Summary(inputs.size());
}

}  // namespace whatsit::cli
