#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/connect.h"
#include "client/cli/evaluation.h"
#include "client/cli/inputs.h"
#include "client/cli/sources/files.h"
#include "client/cli/terminal/table.h"
#include "client/cli/wording.h"
#include "core/base/status.h"
#include "core/report/html_report.h"

namespace whatsit::cli {
namespace {

int64_t StrangerCount(const Evaluation& evaluation) {
  return std::ranges::count_if(evaluation.outcomes, &Outcome::IsStranger);
}

std::vector<Measure> AllMeasures(const Evaluation& evaluation) {
  std::vector<Measure> measures = MeasureOutcomes(evaluation.outcomes);
  measures.insert(measures.begin(), evaluation.scene_measures.begin(),
                  evaluation.scene_measures.end());
  return measures;
}

std::string Heading(const Evaluation& evaluation) {
  std::string heading = absl::StrCat("Model ", evaluation.model_version, " on ",
                                     Count(std::ssize(evaluation.outcomes), "view"));
  if (evaluation.scene_count > 0) heading += " in " + Count(evaluation.scene_count, "scene");
  const int64_t strangers = StrangerCount(evaluation);
  if (strangers > 0) absl::StrAppend(&heading, ", of which ", strangers, " show strangers");
  return heading;
}

std::string AsJson(const Evaluation& evaluation, size_t failed_count) {
  JsonLine line;
  line.Add("model_version", evaluation.model_version)
      .Add("view_count", evaluation.outcomes.size())
      .Add("stranger_count", StrangerCount(evaluation))
      .Add("failed_count", failed_count);
  if (evaluation.scene_count > 0) {
    line.Add("scene_count", evaluation.scene_count).Add("answer_count", evaluation.answer_count);
  }
  for (const Measure& measure : AllMeasures(evaluation)) line.Add(measure.key, measure.value);
  return line.Text();
}

std::string AsTable(const Evaluation& evaluation) {
  Table table({{"MEASURE"}, {"VALUE", Table::Align::kRight}, {"CASES", Table::Align::kRight}});
  for (const Measure& measure : AllMeasures(evaluation)) {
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
  return WriteFile(options.report_file,
                   HtmlReport(heading, evaluation.outcomes, picture_of, evaluation.scene_measures));
}

}  // namespace

absl::Status RunEval(const Context& context, const EvalOptions& options) {
  ASSIGN_OR_RETURN(std::vector<Input> inputs, GatherInputs(options.inputs, context.console));
  ASSIGN_OR_RETURN(const client::Client client, Connect(context));
  Tally tally(context.console, /*json=*/false);
  ASSIGN_OR_RETURN(const Evaluation evaluation,
                   Evaluate(client, std::move(inputs), options, context.console, tally));
  if (tally.passed_count() > 0) {
    context.console.Print(context.json ? AsJson(evaluation, tally.failed_count())
                                       : AsTable(evaluation));
    if (!options.report_file.empty()) RETURN_IF_ERROR(WriteReport(evaluation, options));
  }
  return tally.Summary();
}

}  // namespace whatsit::cli
