// Lai, Bo, Ren and Fox 2011: their comparison table (figure 5), and their figures 3 and 7.

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <opencv2/core/utility.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "core/model/fit.h"
#include "core/model/tree_model.h"
#include "core/report/measures.h"
#include "tests/bench/growth.h"
#include "tests/bench/peers/linear_models.h"
#include "tests/bench/peers/nearest_neighbours.h"
#include "tests/bench/rgbd_exam.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

constexpr char kRgbdDataset[] = "rgbd-dataset";
constexpr int kTimedQueries = 200;
constexpr int kTuningViews = 4000;
// Past this many views, the peers are too slow to train on our features as well.
constexpr int kMaxViewsForBothFeatures = 5000;

constexpr std::array<std::pair<const char*, const char*>, 8> kColumns = {{
    {"category_accuracy", "CATEGORY"},
    {"instance_accuracy", "INSTANCE"},
    {"pose_mean", "AVG POSE"},
    {"pose_median", "MED POSE"},
    {"pose_mean_given_category", "AVG (C)"},
    {"pose_median_given_category", "MED (C)"},
    {"pose_mean_given_instance", "AVG (I)"},
    {"pose_median_given_instance", "MED (I)"},
}};

cli::Table EmptyTable(const std::string& heading) {
  std::vector<cli::Table::Column> columns = {{heading}};
  for (const auto& [key, name] : kColumns) columns.push_back({name, cli::Table::Align::kRight});
  columns.insert(columns.end(), {{"µs", cli::Table::Align::kRight}, {"SETTING"}});
  return cli::Table(columns);
}

std::vector<std::string> Row(const std::string& name, const std::vector<Outcome>& outcomes,
                             double seconds, const std::string& setting) {
  const Scores scores = ScoresOf(outcomes);
  std::vector<std::string> cells = {name};
  for (const auto& [key, heading] : kColumns) {
    cells.push_back(scores.contains(key) ? FormatValue(Measure::Unit::kFraction, scores.at(key))
                                         : "-");
  }
  cells.insert(cells.end(), {absl::StrFormat("%.1f", 1e6 * seconds), setting});
  return cells;
}

// In seconds. The others had cold caches, or were interrupted.
template <typename Work>
double FastestOfThree(const Work& work) {
  std::array<double, 3> runs{};
  for (double& seconds : runs) {
    const Stopwatch stopwatch;
    work();
    seconds = stopwatch.Seconds();
  }
  return std::ranges::min(runs);
}

// The cost whose classifier, from `make(views, cost)`, does best on the held-out views.
template <typename Make>
double TuneCost(const Holdout& holdout, const Make& make) {
  std::pair<double, double> best;
  for (const double cost : {0.25, 1.0, 4.0, 16.0}) {
    Scores scores = ScoresOf(Examine(make(holdout.taught, cost), holdout.asked));
    const double merit =
        scores["category_accuracy"] + scores["instance_accuracy"] + scores["pose_mean"];
    if (merit >= best.first) best = {merit, cost};
  }
  return best.second;
}

// The paper's nine rows, on one model's features.
std::string ComparePeers(const std::string& heading, const Catalogue& taught,
                         const Catalogue& asked) {
  const Matrix queries = Flatten(asked).features;
  cli::Table table = EmptyTable(heading);
  const auto add = [&](const std::string& name, const Classifier& classifier,
                       const std::string& setting) {
    const std::vector<int> rows = Random(1).Sample(kTimedQueries, queries.rows());
    const std::vector<Outcome> outcomes = Examine(classifier, asked);
    const double seconds = FastestOfThree([&] {
      for (const int row : rows) classifier(queries.row(row));
    });
    table.AddRow(Row(name, outcomes, seconds / rows.size(), setting));
  };
  const Holdout holdout = Holdout::Of(taught, kTuningViews);
  const auto add_tuned = [&](const char* name, const auto& make) {
    Announce(absl::StrCat("tuning and training: ", name));
    const double cost = TuneCost(holdout, make);
    Classifier classifier = make(taught, cost);
    add(name, classifier, absl::StrCat("C ", cost));
    return classifier;
  };
  const double ridge_cost = TuneCost(
      holdout, [nearest = NearestNeighbour(holdout.taught)](const Catalogue& views, double cost) {
        return WithPose(nearest, RidgePose(views, cost));
      });
  const auto add_poses = [&](const std::string& name, const Classifier& classifier) {
    add(name + " + NN", WithPose(classifier, NearestPose(taught)), "");
    add(name + " + RR", WithPose(classifier, RidgePose(taught, ridge_cost)),
        absl::StrCat("ridge ", 1 / ridge_cost));
  };

  add("NN", NearestNeighbour(taught), "");
  const FlannSetting flann = FlannSetting::Tune(Holdout::Of(taught, INT_MAX));
  add("FLANN", Flann(taught, flann), flann.Text());
  add_poses("1vsA", add_tuned("1vsA", OneVersusAll));
  add_tuned("Indep Tree", IndependentTree);
  add_poses("OPTree", add_tuned("OPTree", JointTree));
  return table.Text();
}

// The mean time of Recognize, on one view of each object.
absl::StatusOr<double> SecondsPerPicture(const Model& model, const TrainingSet& asked) {
  std::vector<Sighting> sightings;
  for (const TrainingObject& object : asked) {
    if (object.views.empty()) continue;
    ASSIGN_OR_RETURN(sightings.emplace_back(), object.views.front().load());
  }
  absl::Status status;
  const double seconds = FastestOfThree([&] {
    for (const Sighting& sighting : sightings) {
      status.Update(model.Recognize(sighting, {.max_candidates = 1}).status());
    }
  });
  RETURN_IF_ERROR(status);
  return seconds / sightings.size();
}

struct WholeMethod {
  std::shared_ptr<const Model> model;
  std::vector<Outcome> outcomes;
};

absl::StatusOr<WholeMethod> AddMethod(const char* name, Method method, const Exam& exam,
                                      cli::Table& table) {
  Announce(absl::StrCat(exam.name, ": training ", name));
  ASSIGN_OR_RETURN(const FittedModel fitted, FitModel(exam.taught, {.method = method}));
  ASSIGN_OR_RETURN(std::vector<Outcome> outcomes, Examine(*fitted.model, exam));
  ASSIGN_OR_RETURN(const double seconds, SecondsPerPicture(*fitted.model, exam.asked));
  table.AddRow(Row(name, outcomes, seconds, "defaults"));
  return WholeMethod{fitted.model, std::move(outcomes)};
}

std::map<std::string, double> MedianPoseByCategory(const std::vector<Outcome>& outcomes) {
  std::map<std::string, std::vector<Outcome>> groups;
  for (const Outcome& outcome : outcomes) groups[outcome.truth.category].push_back(outcome);
  std::map<std::string, double> medians;
  for (const auto& [category, group] : groups) {
    const Scores scores = ScoresOf(group);
    const auto median = scores.find("pose_median_given_instance");
    if (median != scores.end()) medians[category] = 100 * median->second;
  }
  return medians;
}

// Figure 7. As in the paper: rising, and an even sample of the categories if they are many.
Chart PoseByCategory(const WholeMethod& lai, const WholeMethod& ours) {
  constexpr size_t kMaxCategories = 17;
  std::vector<std::pair<double, std::string>> rising;
  for (const auto& [category, median] : MedianPoseByCategory(lai.outcomes))
    rising.emplace_back(median, category);
  std::ranges::sort(rising);
  const std::map<std::string, double> our_medians = MedianPoseByCategory(ours.outcomes);
  Chart chart{"Median pose accuracy, given the instance",
              {},
              {.label = "1 - error / 180", .high = 100, .unit = "%"},
              {{"Lai's", Series::Style::kBars}, {"Ours", Series::Style::kBars}}};
  const size_t count = std::min(kMaxCategories, rising.size());
  for (size_t i = 0; i < count; ++i) {
    const auto& [median, category] = rising[i * rising.size() / count];
    chart.x.names.push_back(category);
    chart.series[0].points.emplace_back(i, median);
    if (our_medians.contains(category))
      chart.series[1].points.emplace_back(i, our_medians.at(category));
  }
  return chart;
}

int ViewCount(const TrainingSet& set) {
  int count = 0;
  for (const TrainingObject& object : set) count += std::ssize(object.views);
  return count;
}

absl::Status Compare(Context& context, const Exam& exam) {
  RETURN_IF_ERROR(context.Publish(
      absl::StrFormat("-- %s: %d objects, %d views taught and %d asked\n", exam.name,
                      exam.taught.size(), ViewCount(exam.taught), ViewCount(exam.asked))));
  cli::Table whole = EmptyTable("FROM PIXELS");
  ASSIGN_OR_RETURN(const WholeMethod lai, AddMethod("Lai's", Method::kLai, exam, whole));
  RETURN_IF_ERROR(AddMethod("Nayar's", Method::kEigenspace, exam, whole).status());
  ASSIGN_OR_RETURN(const WholeMethod ours, AddMethod("Ours", Method::kTree, exam, whole));

  const TreeParts& parts = *TreeModel::PartsOf(lai.model.get());
  ASSIGN_OR_RETURN(const Catalogue asked, Describe(parts, exam.asked));
  RETURN_IF_ERROR(context.Publish(ComparePeers("LAI'S FEATURES", TaughtCatalogue(parts), asked)));
  if (ViewCount(exam.taught) <= kMaxViewsForBothFeatures) {
    const TreeParts& our_parts = *TreeModel::PartsOf(ours.model.get());
    ASSIGN_OR_RETURN(const Catalogue our_asked, Describe(our_parts, exam.asked));
    RETURN_IF_ERROR(
        context.Publish(ComparePeers("OUR FEATURES", TaughtCatalogue(our_parts), our_asked)));
  }
  RETURN_IF_ERROR(context.Publish(whole.Text()));

  if (const Chart poses = PoseByCategory(lai, ours); !poses.x.names.empty()) {
    RETURN_IF_ERROR(context.Publish(exam.name + "-pose-by-category", poses));
  }
  Announce("adding objects in rounds");
  const Experiment rounds = Rounds(parts, asked);
  RETURN_IF_ERROR(
      context.Publish("Instance accuracy of the OPTree as objects are added, on Lai's features of "
                      "all of them:\n\n" +
                      rounds.table));
  return context.Publish(exam.name + "-rounds", rounds.figure);
}

absl::StatusOr<Exam> LoadExam(const Settings& settings, const std::string& set) {
  if (set == "rendered") return settings.quick ? RenderedExam(12, 4) : RenderedExam(300, 51);
  if (set == kRgbdDataset)
    return RgbdDatasetExam(settings.data_folder / set, settings.quick ? 12 : SIZE_MAX);
  ASSIGN_OR_RETURN(const Split split, LoadSplit(settings, set + "/height"));
  return ToExam(set, split);
}

std::vector<std::string> Sets() { return {"eth-80", "rendered", kRgbdDataset}; }

absl::Status Run(Context& context) {
  cv::setNumThreads(1);
  RETURN_IF_ERROR(context.Publish(
      "Pose is 1 - error / 180: over all views with 0 for a wrong instance, over right categories\n"
      "(C) and over right instances (I). RR is ridge regression. Settings are tuned on taught "
      "views,\n"
      "some held out. µs is for one query on one thread; only FROM PIXELS includes "
      "features.\n"));
  for (const std::string& set : Sets()) {
    if (!context.Wants(set)) continue;
    if (HasSet(context.settings(), set)) {
      ASSIGN_OR_RETURN(const Exam exam, LoadExam(context.settings(), set));
      RETURN_IF_ERROR(WithContext(Compare(context, exam), set));
    } else {
      RETURN_IF_ERROR(
          context.Publish("Left out " + set + ": set WHATSIT_DATA to a folder that holds it.\n"));
    }
  }
  return absl::OkStatus();
}

const bool kRegistered =
    Register({"lai", "the Object-Pose Tree against the paper's peers", Run, Sets()});

}  // namespace
}  // namespace whatsit::bench
