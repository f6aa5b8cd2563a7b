#include "tests/bench/trials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "core/report/measures.h"
#include "tests/bench/product.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

using Unit = Measure::Unit;
constexpr auto kRight = cli::Table::Align::kRight;

struct Column {
  const char* key;
  const char* heading;
  Unit unit = Unit::kFraction;
};

// Of the first candidate, and of the answer.
constexpr auto kAccuracyColumns = std::to_array<Column>({
    {"instance_accuracy", "INSTANCE"},
    {"category_accuracy", "CATEGORY"},
    {"pose_mean_given_instance", "POSE"},
    {"angle_error_mean_degrees", "MEAN ERROR", Unit::kDegrees},
    {"angle_error_median_degrees", "MEDIAN", Unit::kDegrees},
    {"teach_seconds", "TEACH s", Unit::kNumber},
    {"eval_milliseconds", "ms/VIEW", Unit::kNumber},
});
constexpr auto kNamingColumns = std::to_array<Column>({
    {"known_named_rate", "NAMED"},
    {"wrong_name_rate", "WRONG NAME"},
    {"stranger_named_rate", "STRANGERS NAMED"},
    {"stranger_category_rate", "GIVEN CATEGORY"},
    {"expected_calibration_error", "CALIBRATION", Unit::kNumber},
});

struct Row {
  const Trial* trial;
  Scores scores;
};

// Keeps the last model, in case the next split teaches the same.
class Runner {
 public:
  absl::StatusOr<Scores> Run(const Trial& trial, const Settings& settings) {
    ASSIGN_OR_RETURN(const Split whole, LoadSplit(settings, trial.split));
    const std::vector<Split> splits = trial.derive ? trial.derive(whole) : std::vector{whole};
    Scores means;
    std::map<std::string, int> counts;
    for (size_t i = 0; i < splits.size(); ++i) {
      if (splits[i].asked.empty()) continue;
      Announce(trial.Name() +
               (splits.size() > 1 ? absl::StrCat(", ", i + 1, " of ", splits.size()) : ""));
      ASSIGN_OR_RETURN(const Scores scores, Score(splits[i], trial.method));
      for (const auto& [key, value] : scores) means[key] += (value - means[key]) / ++counts[key];
    }
    return means;
  }

 private:
  absl::StatusOr<Scores> Score(const Split& split, const std::string& method) {
    if (std::string lesson = method + ManifestText(split.taught); lesson != lesson_) {
      product_.reset();
      ASSIGN_OR_RETURN(product_, Product::Teach(split.taught, method));
      lesson_ = std::move(lesson);
    }
    const Stopwatch asking;
    ASSIGN_OR_RETURN(Scores scores, product_->Evaluate(split.asked));
    scores["eval_milliseconds"] = 1000 * asking.Seconds() / split.asked.size();
    scores["teach_seconds"] = product_->add_seconds() + product_->train_seconds();
    return scores;
  }

  std::string lesson_;
  std::unique_ptr<Product> product_;
};

std::string ScoreTable(const std::vector<Row>& rows, absl::Span<const Column> columns) {
  std::vector<cli::Table::Column> headings = {{"SPLIT"}};
  for (const Column& column : columns) headings.push_back({column.heading, kRight});
  cli::Table table(headings);
  for (const auto& [trial, scores] : rows) {
    std::vector<std::string> cells = {trial->Name()};
    for (const Column& column : columns) {
      const auto score = scores.find(column.key);
      cells.push_back(score == scores.end() ? "-" : FormatValue(column.unit, score->second));
    }
    table.AddRow(cells);
  }
  return table.Text();
}

std::string GoalsMissed(const std::vector<Row>& rows) {
  cli::Table table({{"MISSED"}, {"MEASURE"}, {"REACHED", kRight}, {"GOAL"}});
  int goals = 0;
  int met = 0;
  for (const auto& [trial, scores] : rows) {
    for (const Goal& goal : trial->goals) {
      ++goals;
      const double value = scores.contains(goal.key) ? scores.at(goal.key) : NAN;
      if (goal.at_most ? value <= goal.bound : value >= goal.bound) {
        ++met;
      } else {
        table.AddRow({trial->Name(), goal.key, absl::StrFormat("%.4f", value),
                      absl::StrCat(goal.at_most ? "at most " : "at least ", goal.bound)});
      }
    }
  }
  return absl::StrCat(met, " of ", goals, " goals met.\n", table.Text());
}

Chart MistakesFigure(const std::vector<Row>& rows) {
  Chart chart{"Wrong first candidates",
              {},
              {.label = "Share of views", .unit = "%"},
              {{"Instance", Series::Style::kBars}, {"Category", Series::Style::kBars}}};
  for (const auto& [trial, scores] : rows) {
    for (size_t i = 0; i < chart.series.size(); ++i) {
      const auto accuracy = scores.find(kAccuracyColumns[i].key);
      if (accuracy == scores.end()) continue;
      chart.series[i].points.emplace_back(chart.x.names.size(), 100 * (1 - accuracy->second));
    }
    chart.x.names.push_back(trial->Name());
  }
  return chart;
}

absl::Status PublishRows(Context& context, const std::vector<Row>& rows) {
  RETURN_IF_ERROR(
      context.Publish("The first candidate. POSE is 1 - error / 180 and, like the errors, is over "
                      "right instances.\n"
                      "TEACH is `whatsit add` and `train`; ms/VIEW is `whatsit eval` from files, "
                      "on all cores.\n\n" +
                      ScoreTable(rows, kAccuracyColumns)));
  RETURN_IF_ERROR(
      context.Publish("The answer, at the default confidence. GIVEN CATEGORY is over strangers of "
                      "a taught category;\n"
                      "CALIBRATION is the expected calibration error.\n\n" +
                      ScoreTable(rows, kNamingColumns)));
  if (!context.settings().quick) RETURN_IF_ERROR(context.Publish(GoalsMissed(rows)));
  return context.Publish("mistakes", MistakesFigure(rows));
}

}  // namespace

std::vector<std::string> NamesOf(const std::vector<Trial>& trials) {
  std::vector<std::string> names(trials.size());
  std::ranges::transform(trials, names.begin(), &Trial::Name);
  return names;
}

absl::Status RunTrials(Context& context, const std::vector<Trial>& trials) {
  Runner runner;
  std::vector<Row> rows;
  std::map<std::string, int> skipped_by_set;
  for (const Trial& trial : trials) {
    if (!context.Wants(trial.Name())) continue;
    const std::string set = trial.split.substr(0, trial.split.find('/'));
    if (!HasSet(context.settings(), set)) {
      ++skipped_by_set[set];
      continue;
    }
    const absl::StatusOr<Scores> scores = runner.Run(trial, context.settings());
    RETURN_IF_ERROR(WithContext(scores.status(), trial.Name()));
    rows.push_back({&trial, *scores});
  }
  for (const auto& [set, count] : skipped_by_set) {
    RETURN_IF_ERROR(context.Publish(absl::StrFormat(
        "Left out %s (%d rows): set WHATSIT_DATA to a folder that holds it.\n", set, count)));
  }
  return rows.empty() ? absl::OkStatus() : PublishRows(context, rows);
}

}  // namespace whatsit::bench
