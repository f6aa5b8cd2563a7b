// Teaching a server that is at work: a few objects at a time, one to many, and under load.

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "tests/bench/fleet.h"
#include "tests/bench/product.h"
#include "tests/bench/splits.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

constexpr int kViews = 36;
constexpr std::chrono::milliseconds kRequestInterval(5);

std::vector<std::vector<Entry>> InGroups(const std::vector<Entry>& views, int objects_each) {
  const std::vector<std::string> instances = InstancesOf(views);
  std::vector<std::vector<Entry>> groups((instances.size() - 1) / objects_each + 1);
  for (const Entry& view : views) {
    groups[(std::ranges::find(instances, view.instance) - instances.begin()) / objects_each]
        .push_back(view);
  }
  return groups;
}

absl::Status AddStepwiseRow(const Split& split, int objects_each, cli::Table& table) {
  Announce(absl::StrFormat("teaching %d at a time", objects_each));
  const std::vector<std::vector<Entry>> groups = InGroups(split.taught, objects_each);
  const Stopwatch stopwatch;
  ASSIGN_OR_RETURN(const std::unique_ptr<Product> product, Product::Teach(groups.front()));
  for (size_t i = 1; i < groups.size(); ++i) RETURN_IF_ERROR(product->Learn(groups[i]));
  const double seconds = stopwatch.Seconds();
  ASSIGN_OR_RETURN(const Scores at_once, product->Evaluate(split.asked));
  RETURN_IF_ERROR(product->AwaitRefit());
  ASSIGN_OR_RETURN(const Scores settled, product->Evaluate(split.asked));
  const auto percent = [](double share) { return absl::StrFormat("%.2f%%", 100 * share); };
  table.AddRow({std::to_string(objects_each), percent(at_once.at("instance_accuracy")),
                percent(settled.at("instance_accuracy")), percent(settled.at("known_named_rate")),
                absl::StrFormat("%.1f", seconds)});
  return absl::OkStatus();
}

absl::Status RunStepwise(Context& context) {
  const std::string name =
      HasSet(context.settings(), "coil-100") ? "coil-100/views8" : "rendered/views8";
  ASSIGN_OR_RETURN(const Split split, LoadSplit(context.settings(), name));
  constexpr auto kRight = cli::Table::Align::kRight;
  cli::Table table({{"OBJECTS AT A TIME", kRight},
                    {"INSTANCE", kRight},
                    {"AFTER ANY REFIT", kRight},
                    {"NAMED", kRight},
                    {"SECONDS", kRight}});
  const int all = InstancesOf(split.taught).size();
  for (const int objects_each : std::set{1, std::min(10, all), all}) {
    RETURN_IF_ERROR(AddStepwiseRow(split, objects_each, table));
  }
  return context.Publish(absl::StrFormat(
      "%s, from an empty database. Goal: within 0.5 points of the last row.\n\n%s\n", name,
      table.Text()));
}

absl::Status RunFirstAnswer(Context& context, const Fleet& fleet, int object_count) {
  const int lessons = context.settings().quick ? 2 : 12;
  std::vector<double> seconds;
  int named = 0;
  for (int i = 0; i < lessons; ++i) {
    const FleetObject object(object_count + i);
    ASSIGN_OR_RETURN(const Lesson lesson, fleet.Teach(object, kViews));
    seconds.push_back(lesson.seconds);
    named += lesson.named ? 1 : 0;
    RETURN_IF_ERROR(fleet.AwaitRefits());
    RETURN_IF_ERROR(fleet.client().DeleteObject(object.Instance()));
  }
  return context.Publish(absl::StrFormat(
      "One object of %d views added to %d, from the start of the upload to the first answer:\n"
      "median %.2f s, longest %.2f s (goal: about 1 s). That answer named it %d times of %d.\n\n",
      kViews, object_count, Percentile(seconds, 50), Percentile(seconds, 100), named, lessons));
}

struct Traffic {
  std::vector<double> milliseconds;
  std::set<int> versions;
  int failed = 0;
  int wrong = 0;
  // Replies whose two equal regions got unequal answers, or whose version was older than the last.
  int inconsistent = 0;

  void Record(const v1::RecognizeResponse& reply, const std::string& truth) {
    const bool older = !versions.empty() && reply.model_version() < *versions.rbegin();
    const bool mixed = reply.objects(0).SerializeAsString() != reply.objects(1).SerializeAsString();
    inconsistent += older || mixed ? 1 : 0;
    wrong += reply.objects(0).candidates(0).instance() == truth ? 0 : 1;
    versions.insert(reply.model_version());
  }
};

// Asks at a steady pace about the first objects, for as long as `work` takes.
absl::StatusOr<Traffic> UnderLoad(const Fleet& fleet, int object_count,
                                  absl::FunctionRef<absl::Status()> work) {
  std::vector<v1::RecognizeRequest> questions;
  for (int number = 0; number < object_count; ++number) {
    v1::RecognizeRequest& question = questions.emplace_back(FleetObject(number).Question());
    question.add_regions();
    question.add_regions();
  }
  Traffic traffic;
  std::jthread robot([&](const std::stop_token& stop) {
    for (int number = 0; !stop.stop_requested(); number = (number + 1) % object_count) {
      const auto next = std::chrono::steady_clock::now() + kRequestInterval;
      const Stopwatch stopwatch;
      const absl::StatusOr<v1::RecognizeResponse> reply =
          fleet.client().Recognize(questions[number]);
      traffic.milliseconds.push_back(1000 * stopwatch.Seconds());
      traffic.failed += reply.ok() ? 0 : 1;
      if (reply.ok()) traffic.Record(*reply, FleetObject(number).Instance());
      std::this_thread::sleep_until(next);
    }
  });
  RETURN_IF_ERROR(work());
  robot = {};
  return traffic;
}

std::string TrafficTable(const Traffic& idle, const Traffic& busy) {
  constexpr auto kRight = cli::Table::Align::kRight;
  cli::Table table({{"SERVER"},
                    {"CALLS", kRight},
                    {"FAILED", kRight},
                    {"INCONSISTENT", kRight},
                    {"WRONG", kRight},
                    {"VERSIONS", kRight},
                    {"p50 ms", kRight},
                    {"p99 ms", kRight}});
  for (const Traffic* one : {&idle, &busy}) {
    table.AddRow({one == &idle ? "not training" : "training",
                  std::to_string(one->milliseconds.size()), std::to_string(one->failed),
                  std::to_string(one->inconsistent), std::to_string(one->wrong),
                  std::to_string(one->versions.size()),
                  absl::StrFormat("%.2f", Percentile(one->milliseconds, 50)),
                  absl::StrFormat("%.2f", Percentile(one->milliseconds, 99))});
  }
  return table.Text();
}

// Each cycle also deletes the object of the one before, so that only a leak can make memory grow.
absl::Status RunSwaps(Context& context, const Fleet& fleet, int object_count) {
  const bool quick = context.settings().quick;
  std::vector<std::vector<v1::AddObjectsRequest>> guests(quick ? 4 : 200);
  for (int i = 0; auto& views : guests) views = FleetObject(object_count + i++).Views(kViews);
  std::vector<double> megabytes;
  const auto rest = [&] {
    std::this_thread::sleep_for(std::chrono::seconds(quick ? 1 : 15));
    return absl::OkStatus();
  };
  const auto cycle = [&]() -> absl::Status {
    for (size_t i = 0; i < guests.size(); ++i) {
      if (i > 0) RETURN_IF_ERROR(fleet.client().DeleteObject(guests[i - 1][0].instance()));
      RETURN_IF_ERROR(fleet.Upload(guests[i]));
      RETURN_IF_ERROR(fleet.client().Train().status());
      megabytes.push_back(fleet.ResidentMegabytes());
    }
    return fleet.AwaitRefits();
  };
  ASSIGN_OR_RETURN(const Traffic idle, UnderLoad(fleet, object_count, rest));
  ASSIGN_OR_RETURN(const Traffic busy, UnderLoad(fleet, object_count, cycle));
  // A training gives its memory back only after it has told its callers that it is done.
  RETURN_IF_ERROR(rest());

  Chart chart{
      "The server's memory while it is taught", {.label = "Cycle"}, {.label = "Resident MB"}};
  Series& series = chart.series.emplace_back(Series{"After each training"});
  for (int i = 0; const double value : megabytes) series.points.emplace_back(++i, value);
  RETURN_IF_ERROR(context.Publish("memory", chart));
  return context.Publish(absl::StrFormat(
      "%d add, train and swap cycles on %d objects, with a call of two regions every %d ms.\n\n%s\n"
      "p99 is %.2f times that without training (goal: at most 2).\n"
      "Memory: %.0f MB after a tenth of the cycles, %.0f MB at the end, and at most %.0f MB after "
      "any.\n",
      guests.size(), object_count, kRequestInterval.count(), TrafficTable(idle, busy),
      Percentile(busy.milliseconds, 99) / Percentile(idle.milliseconds, 99),
      megabytes[megabytes.size() / 10], fleet.ResidentMegabytes(), Percentile(megabytes, 100)));
}

absl::Status Run(Context& context) {
  if (context.Wants("stepwise")) RETURN_IF_ERROR(RunStepwise(context));
  if (!context.Wants("first-answer") && !context.Wants("swaps")) return absl::OkStatus();
  const int object_count = context.settings().quick ? 18 : 300;
  Announce(absl::StrFormat("teaching %d rendered objects", object_count));
  ASSIGN_OR_RETURN(const std::unique_ptr<Fleet> fleet, Fleet::Start());
  RETURN_IF_ERROR(fleet->UploadObjects(object_count, kViews).status());
  RETURN_IF_ERROR(fleet->client().Train().status());
  if (context.Wants("first-answer")) RETURN_IF_ERROR(RunFirstAnswer(context, *fleet, object_count));
  return context.Wants("swaps") ? RunSwaps(context, *fleet, object_count) : absl::OkStatus();
}

const bool kRegistered = Register({"teaching",
                                   "adding objects to a server that is at work",
                                   Run,
                                   {"stepwise", "first-answer", "swaps"}});

}  // namespace
}  // namespace whatsit::bench
