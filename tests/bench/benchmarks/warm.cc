// Adding objects by UpdateModel against training anew, and the figure 2 of Lai et al. 2011.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "core/model/tree_model.h"
#include "core/model/update.h"
#include "core/report/measures.h"
#include "tests/bench/exam.h"
#include "tests/bench/growth.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

constexpr char kInstance[] = "instance_accuracy";
constexpr double kMaxPointsLost = 0.3;

struct Training {
  std::shared_ptr<const Model> model;
  double seconds = 0;
  Scores all;
  Scores added;
};

template <typename Train>
absl::StatusOr<Training> TimeAndExamine(const Exam& exam, int added, const Train& train) {
  const Stopwatch stopwatch;
  ASSIGN_OR_RETURN(const FittedModel fitted, train());
  const double seconds = stopwatch.Seconds();
  ASSIGN_OR_RETURN(std::vector<Outcome> outcomes, Examine(*fitted.model, exam));
  const Scores all = ScoresOf(outcomes);
  const std::string& first_added = exam.asked[exam.asked.size() - added].id;
  outcomes.erase(outcomes.begin(),
                 std::ranges::find(outcomes, first_added,
                                   [](const Outcome& outcome) { return outcome.truth.instance; }));
  return Training{fitted.model, seconds, all, ScoresOf(outcomes)};
}

std::string Comparison(const Training& full, const Training& warm) {
  constexpr auto kRight = cli::Table::Align::kRight;
  cli::Table table({{"TRAINING"},
                    {"s", kRight},
                    {"INSTANCE", kRight},
                    {"NAMED", kRight},
                    {"POSE", kRight},
                    {"ADDED: INSTANCE", kRight},
                    {"ADDED: NAMED", kRight}});
  for (auto [name, training] : {std::pair("Full", full), std::pair("Warm", warm)}) {
    std::vector<std::string> cells = {name, absl::StrFormat("%.2f", training.seconds)};
    for (const double score :
         {training.all[kInstance], training.all["known_named_rate"], training.all["pose_mean"],
          training.added[kInstance], training.added["known_named_rate"]}) {
      cells.push_back(FormatValue(Measure::Unit::kFraction, score));
    }
    table.AddRow(std::move(cells));
  }
  return table.Text();
}

std::string Verdict(const Training& full, const Training& warm, int goal_ratio, bool quick) {
  const double ratio = full.seconds / warm.seconds;
  const double points = 100 * (warm.all.at(kInstance) - full.all.at(kInstance));
  const auto goal = [&](const std::string& text, bool met) {
    return quick ? "" : absl::StrCat(" (goal ", text, met ? ": met)" : ": MISSED)");
  };
  return absl::StrFormat("Warm is %.1f times as fast%s, and differs by %+.2f points%s.\n", ratio,
                         goal(absl::StrCat(goal_ratio), ratio >= goal_ratio), points,
                         goal(absl::StrCat(-kMaxPointsLost), points >= -kMaxPointsLost));
}

absl::Status Compare(Context& context, Exam exam, int goal_ratio) {
  const int added = context.settings().quick ? 2 : 10;
  Announce(exam.name + ": encoding the pictures");
  ASSIGN_OR_RETURN(exam.taught, HoldInMemory(std::move(exam.taught)));
  Announce("training the parent");
  const TrainingSet before(exam.taught.begin(), exam.taught.end() - added);
  ASSIGN_OR_RETURN(const FittedModel parent, FitModel(before, {}));
  Announce("training warm, and in full");
  ASSIGN_OR_RETURN(const Training warm, TimeAndExamine(exam, added, [&] {
                     return UpdateModel(*parent.model, exam.taught, {});
                   }));
  ASSIGN_OR_RETURN(const Training full,
                   TimeAndExamine(exam, added, [&] { return FitModel(exam.taught, {}); }));
  RETURN_IF_ERROR(context.Publish(absl::StrFormat(
      "-- %s: %d objects of %d views, plus %d. Times include decoding, features and "
      "calibration.\n\n%s\n%s",
      exam.name, before.size(), before.front().views.size(), added, Comparison(full, warm),
      Verdict(full, warm, goal_ratio, context.settings().quick))));

  const Experiment convergence = Convergence(*TreeModel::PartsOf(warm.model.get()), added);
  RETURN_IF_ERROR(
      context.Publish("SGD alone, on the features of all taught views:\n\n" + convergence.table));
  return context.Publish(exam.name + "-objective", convergence.figure);
}

absl::Status Run(Context& context) {
  const Settings& settings = context.settings();
  if (context.Wants("rendered")) {
    RETURN_IF_ERROR(
        Compare(context, settings.quick ? RenderedExam(14, 4) : RenderedExam(300, 51), 20));
  }
  if (!context.Wants("coil-100")) return absl::OkStatus();
  if (!HasSet(settings, "coil-100")) {
    return context.Publish("Left out coil-100: set WHATSIT_DATA to a folder that holds it.\n");
  }
  ASSIGN_OR_RETURN(const Split split, LoadSplit(settings, "coil-100/views36"));
  return Compare(context, ToExam("coil-100", split), 5);
}

const bool kRegistered =
    Register({"warm", "adding ten objects, against training anew", Run, {"coil-100", "rendered"}});

}  // namespace
}  // namespace whatsit::bench
