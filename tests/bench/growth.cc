#include "tests/bench/growth.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/base/parallel.h"
#include "core/model/inheritance.h"
#include "core/report/measures.h"
#include "tests/bench/exam.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

constexpr auto kRight = cli::Table::Align::kRight;

// The tree over a model's first objects, and what it learns from.
struct Stage {
  Stage(const Catalogue& objects, int object_count)
      : count(object_count),
        layout(LayOut(std::span(objects).first(count))),
        samples(Flatten(std::span(objects).first(count))) {}

  Pegasos Start(Matrix weights) const {
    return {layout, samples, {}, Random(count), std::move(weights)};
  }
  Matrix WeightsOf(const Pegasos& pegasos) const { return pegasos.Weights(0, layout.row_count()); }

  // Eq. 9.
  double Objective(const Pegasos& pegasos) const {
    const Matrix weights = WeightsOf(pegasos);
    const std::vector<double> losses = ParallelMap(samples.labels.size(), [&](int i) -> double {
      return EvaluateLoss(layout, weights, 1, &samples.features(i, 0), samples.labels[i]).value();
    });
    return pegasos.lambda() / 2 * weights.rowwise().squaredNorm().sum() +
           std::reduce(losses.begin(), losses.end()) / losses.size();
  }

  int count;
  TreeLayout layout;
  TreeSamples samples;
};

struct Trained {
  int object_count = 0;
  int trunk_rows = 0;
  Matrix weights;
  int steps = 0;
};

Trained Train(const Stage& stage, Matrix start = {}) {
  Pegasos pegasos = stage.Start(std::move(start));
  while (!pegasos.done()) pegasos.Step();
  return {stage.count, stage.layout.trunk().node_count(), stage.WeightsOf(pegasos),
          pegasos.iteration()};
}

// As UpdateModel starts: new objects come last, and their branches have no sibling to copy.
Matrix Inherit(const TreeParts& model, const Trained& old, const Stage& stage) {
  TreeParts parent = model;
  parent.objects.resize(old.object_count);
  parent.categories.resize(old.object_count);
  parent.trunk_weights = QuantisedMatrix(old.weights.topRows(old.trunk_rows));
  std::vector<const TaughtObject*> objects(stage.count);
  for (int i = 0; i < stage.count; ++i) objects[i] = model.objects[i].get();

  const int trunk_rows = stage.layout.trunk().node_count();
  const int branch_rows = old.weights.rows() - old.trunk_rows;
  Matrix weights = Matrix::Zero(stage.layout.row_count(), TreeInputSize(1));
  weights.topRows(trunk_rows) = InheritTrunk(
      parent, objects, std::span(model.categories).first(stage.count), Random(stage.count));
  weights.middleRows(trunk_rows, branch_rows) = old.weights.bottomRows(branch_rows);
  return weights;
}

// Measures at ever longer intervals, with the clock stopped.
Series Trace(std::string name, const Stage& stage, Matrix start, cli::Table& table) {
  Pegasos pegasos = stage.Start(std::move(start));
  Series series{.name = std::move(name), .points = {{0, stage.Objective(pegasos)}}};
  while (!pegasos.done()) {
    const int until = 2 + pegasos.iteration() * 5 / 4;
    const Stopwatch stopwatch;
    while (!pegasos.done() && pegasos.iteration() < until) pegasos.Step();
    const double seconds = series.points.back().x + stopwatch.Seconds();
    series.points.emplace_back(seconds, stage.Objective(pegasos));
  }
  table.AddRow({series.name, absl::StrCat(pegasos.iteration()),
                absl::StrFormat("%.2f", series.points.back().x),
                absl::StrFormat("%.4f", series.points.front().y),
                absl::StrFormat("%.4f", series.points.back().y)});
  return series;
}

}  // namespace

Experiment Convergence(const TreeParts& model, int added) {
  const Catalogue objects = TaughtCatalogue(model);
  const Trained parent = Train(Stage(objects, objects.size() - added));
  const Stage stage(objects, objects.size());
  cli::Table table(
      {{"START"}, {"STEPS", kRight}, {"s", kRight}, {"FIRST OBJECTIVE", kRight}, {"LAST", kRight}});
  Chart chart{absl::StrFormat("Adding %d objects to %d", added, parent.object_count),
              {.label = "Seconds of SGD"},
              {},
              {Trace("From zero", stage, {}, table),
               Trace("Warm", stage, Inherit(model, parent, stage), table)}};
  // The first steps from zero overshoot far beyond what is of interest.
  chart.y.high = std::min(3.0, std::ceil(30 * chart.series[0].points.back().y) / 10);
  chart.y.label = absl::StrCat("Objective, cut off at ", *chart.y.high);
  return {std::move(chart), table.Text()};
}

Experiment Rounds(const TreeParts& model, const Catalogue& asked) {
  constexpr int kRounds = 5;
  const Catalogue objects = TaughtCatalogue(model);
  const int total = objects.size();
  const int step = std::max(1, total / 30);
  Chart chart{"Instance accuracy as objects are added",
              {.label = "Objects"},
              {.label = "Instance accuracy", .low = 100, .high = 100, .unit = "%"},
              {{"From zero", Series::Style::kDottedLine}, {"Warm", Series::Style::kDottedLine}}};
  cli::Table table({{"OBJECTS", kRight},
                    {"FROM ZERO", kRight},
                    {"STEPS", kRight},
                    {"WARM", kRight},
                    {"STEPS", kRight}});
  std::optional<Trained> warm;
  for (int count = std::max(1, total - kRounds * step); count <= total; count += step) {
    const Stage stage(objects, count);
    const Trained cold = Train(stage);
    warm = warm ? Train(stage, Inherit(model, *warm, stage)) : cold;
    std::vector<std::string> cells = {absl::StrCat(count)};
    for (int i = 0; const Trained* tree : {&cold, &std::as_const(*warm)}) {
      const double accuracy = ScoresOf(Examine(GreedyTree(stage.layout, tree->weights),
                                               std::span(asked).first(count)))["instance_accuracy"];
      cells.insert(cells.end(),
                   {FormatValue(Measure::Unit::kFraction, accuracy), absl::StrCat(tree->steps)});
      chart.series[i++].points.emplace_back(chart.x.names.size(), 100 * accuracy);
      chart.y.low = std::min(chart.y.low, std::max(0.0, 10 * std::floor(10 * accuracy - 0.5)));
    }
    chart.x.names.push_back(cells.front());
    table.AddRow(std::move(cells));
  }
  return {std::move(chart), table.Text()};
}

}  // namespace whatsit::bench
