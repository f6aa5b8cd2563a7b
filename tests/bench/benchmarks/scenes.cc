// Finding, naming and placing the objects of whole frames, in this process.

#include <cmath>
#include <functional>

#include "absl/strings/str_format.h"
#include "client/cli/sources/source.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "core/model/fit.h"
#include "core/report/measures.h"
#include "tests/bench/exam.h"
#include "tests/bench/frame_sets.h"

namespace whatsit::bench {
namespace {

using FrameSource = std::function<absl::StatusOr<LabelledFrame>(int)>;

struct Row {
  std::string name;
  std::string goal;
  SurveyScore score;
};

absl::StatusOr<SurveyScore> ScoreFrames(const Model& model, int count, const FrameSource& source) {
  SurveyScore score;
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const LabelledFrame labelled, source(i));
    ASSIGN_OR_RETURN(const SceneSurvey survey, SurveyScene(model, labelled.frame, {}));
    score.Add(labelled.labels, survey.objects);
  }
  return score;
}

absl::StatusOr<SurveyScore> ScorePhotographs(const Model& model,
                                             const std::vector<Entry>& entries) {
  ASSIGN_OR_RETURN(const std::vector<LabelledFrame> frames, LoadFrames(entries));
  return ScoreFrames(model, frames.size(), [&](int i) { return frames[i]; });
}

// The set has no views to teach, so geometry alone decides.
absl::Status RunOsd(const Context& context, std::vector<Row>& rows) {
  ASSIGN_OR_RETURN(const cli::Source source,
                   cli::ReadSource(context.settings().data_folder / "osd/boxes.csv"));
  const SyntheticObject other = MakeSyntheticObject(1, 3, 0);
  ASSIGN_OR_RETURN(const FittedModel fitted, FitModel(OnTurntable({&other, 1}, 4, {30}), {}));
  ASSIGN_OR_RETURN(const SurveyScore score,
                   ScorePhotographs(*fitted.model, {source.inputs.begin(), source.inputs.end()}));
  rows.push_back({"osd", "F1 85%", score});
  return absl::OkStatus();
}

absl::Status RunDesk(const Context& context, std::vector<Row>& rows) {
  ASSIGN_OR_RETURN(const Split split, LoadSplit(context.settings(), "rgbd-desk/frames"));
  ASSIGN_OR_RETURN(const FittedModel fitted, FitModel(ToTrainingSet(split.taught), {}));
  ASSIGN_OR_RETURN(const SurveyScore score, ScorePhotographs(*fitted.model, split.asked));
  rows.push_back({"rgbd-desk", "named 85%, names right 95%", score});
  return absl::OkStatus();
}

absl::Status RunBackdrops(const Context& context, std::vector<Row>& rows) {
  ASSIGN_OR_RETURN(const Split split, LoadSplit(context.settings(), "coil-100/views18"));
  ASSIGN_OR_RETURN(const FittedModel fitted, FitModel(ToTrainingSet(split.taught), {}));
  const auto paste = [&](int frame) {
    Random random = Random(1).Fork(frame);
    std::vector<Entry> six;
    for (const int view : random.Sample(6, split.asked.size())) six.push_back(split.asked[view]);
    return PasteOnBackdrop(six, random);
  };
  ASSIGN_OR_RETURN(const SurveyScore score,
                   ScoreFrames(*fitted.model, context.settings().quick ? 5 : 200, paste));
  rows.push_back({"coil-100 on backdrops", "named 99%", score});
  return absl::OkStatus();
}

absl::Status RunRendered(const Context& context, std::vector<Row>& rows) {
  const bool quick = context.settings().quick;
  std::vector<SyntheticObject> objects(quick ? 5 : 20);
  for (int kind = 0; kind < std::ssize(objects); ++kind)
    objects[kind] = MakeSyntheticObject(11, kind, 0);
  ASSIGN_OR_RETURN(const FittedModel fitted, FitModel(OnTurntable(objects, 18, {10, 35, 60}), {}));
  for (const auto& [name, furniture] :
       {std::pair("tables", Furniture::kTable), {"shelves", Furniture::kShelf}}) {
    for (const bool at_edge : {false, true}) {
      const auto stage = [&](int frame) {
        return StageAtRandom(furniture, objects, at_edge, Random(at_edge ? 12 : 11).Fork(frame));
      };
      ASSIGN_OR_RETURN(const SurveyScore score, ScoreFrames(*fitted.model, quick ? 3 : 40, stage));
      rows.push_back({absl::StrFormat("rendered %s%s", name, at_edge ? ", at the edge" : ""),
                      "10 mm, 5 degrees", score});
    }
  }
  return absl::OkStatus();
}

std::string Share(int part, int whole) {
  return whole == 0 ? "-" : FormatValue(Measure::Unit::kFraction, 1.0 * part / whole);
}

std::string Spread(const std::vector<float>& errors, float scale) {
  if (errors.empty()) return "-";
  return absl::StrFormat("%.1f / %.1f", scale * Quantile(errors, 0.5),
                         scale * Quantile(errors, 0.9));
}

std::string ToText(const std::vector<Row>& rows) {
  std::vector<cli::Table::Column> columns = {{"FRAMES"}};
  for (const char* heading : {"OBJECTS", "FOUND", "BOX F1", "NAMED", "NAMES RIGHT", "POSITION mm",
                              "EXTENT mm", "ORIENTED", "DEGREES"}) {
    columns.push_back({heading, cli::Table::Align::kRight});
  }
  columns.push_back({"GOAL"});
  cli::Table table(columns);
  for (const auto& [name, goal, score] : rows) {
    table.AddRow(
        {name, std::to_string(score.labelled), Share(score.found, score.labelled),
         Share(2 * score.found, score.labelled + score.reported),
         Share(score.named_right, score.labelled), Share(score.named_right, score.named),
         Spread(score.position_errors_metres, 1000), Spread(score.extent_errors_metres, 1000),
         Share(score.orientation_errors_degrees.size(), score.position_errors_metres.size()),
         Spread(score.orientation_errors_degrees, 1), goal});
  }
  return table.Text() +
         "\nErrors are the median and the 90th percentile. Most of rgbd-desk's objects have no "
         "label, "
         "which lowers its F1.\n";
}

absl::Status Run(Context& context) {
  std::vector<Row> rows;
  for (const auto& [set, run] : {std::pair("osd", &RunOsd),
                                 {"rgbd-desk", &RunDesk},
                                 {"coil-100", &RunBackdrops},
                                 {"rendered", &RunRendered}}) {
    if (!context.Wants(set) || !HasSet(context.settings(), set)) continue;
    Announce(set);
    RETURN_IF_ERROR(run(context, rows));
  }
  return context.Publish(ToText(rows));
}

const bool kRegistered =
    Register({"scenes",
              "objects on tables, shelves and backdrops, with position and orientation",
              Run,
              {"osd", "rgbd-desk", "coil-100", "rendered"}});

}  // namespace
}  // namespace whatsit::bench
