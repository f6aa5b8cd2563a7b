// What ten times as many objects cost.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "client/cli/terminal/table.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "tests/bench/benchmark.h"
#include "tests/bench/fleet.h"
#include "tests/bench/stopwatch.h"

namespace whatsit::bench {
namespace {

struct Costs {
  double upload_seconds = 0;
  double training_seconds = 0;
  double model_megabytes = 0;
  double trained_megabytes = 0;
  double serving_megabytes = 0;
  double recognize_milliseconds = 0;
  double right_percent = 0;
  double adding_seconds = 0;
  double adding_megabytes = 0;
};

struct Row {
  const char* label;
  double Costs::* figure;
  const char* goal = "";
};

constexpr Row kRows[] = {
    {"Upload, s", &Costs::upload_seconds},
    {"Full training, s", &Costs::training_seconds, "at most 12 times"},
    {"Model, MB", &Costs::model_megabytes},
    {"Memory after training, MB", &Costs::trained_megabytes},
    {"Memory after a restart, MB", &Costs::serving_megabytes, "at most 2000 MB"},
    {"Recognize, p50 ms", &Costs::recognize_milliseconds, "at most 1.5 times"},
    {"First candidate right, %", &Costs::right_percent},
    {"Adding one object, p50 s", &Costs::adding_seconds, "at most 3 times"},
    {"Written by that, mean MB", &Costs::adding_megabytes, "a small part of the model"},
};

absl::Status MeasureRecognition(const Fleet& fleet, int object_count, Costs& costs) {
  constexpr int kRounds = 5;
  const std::vector<int> numbers = Random(1).Sample(object_count, std::min(object_count, 300));
  std::vector<v1::RecognizeRequest> questions;
  questions.reserve(numbers.size());
  for (const int number : numbers) questions.push_back(FleetObject(number).Question());
  std::vector<double> milliseconds;
  int right = 0;
  for (size_t call = 0; call < kRounds * numbers.size(); ++call) {
    const size_t i = call % numbers.size();
    const Stopwatch stopwatch;
    ASSIGN_OR_RETURN(const v1::RecognizeResponse reply, fleet.client().Recognize(questions[i]));
    milliseconds.push_back(1000 * stopwatch.Seconds());
    right +=
        reply.objects(0).candidates(0).instance() == FleetObject(numbers[i]).Instance() ? 1 : 0;
  }
  costs.recognize_milliseconds = Percentile(milliseconds, 50);
  costs.right_percent = 100.0 * right / milliseconds.size();
  costs.serving_megabytes = fleet.ResidentMegabytes();
  return absl::OkStatus();
}

// The bytes include the pictures, and the copy from the write-ahead log to the database.
absl::Status MeasureAdding(const Fleet& fleet, int object_count, int views_each, Costs& costs) {
  const int lessons = std::clamp(object_count / 20, 1, 7);
  const double written_before = fleet.WrittenMegabytes();
  std::vector<double> seconds;
  for (int i = 0; i < lessons; ++i) {
    ASSIGN_OR_RETURN(const Lesson lesson, fleet.Teach(FleetObject(object_count + i), views_each));
    seconds.push_back(lesson.seconds);
  }
  costs.adding_seconds = Percentile(seconds, 50);
  costs.adding_megabytes = (fleet.WrittenMegabytes() - written_before) / lessons;
  return absl::OkStatus();
}

absl::StatusOr<Costs> Measure(int object_count, int views_each) {
  Costs costs;
  ASSIGN_OR_RETURN(const std::unique_ptr<Fleet> fleet, Fleet::Start());
  Announce(absl::StrFormat("rendering and uploading %d objects", object_count));
  ASSIGN_OR_RETURN(costs.upload_seconds, fleet->UploadObjects(object_count, views_each));
  Announce("training");
  const Stopwatch training;
  ASSIGN_OR_RETURN(const v1::TrainResponse trained, fleet->client().Train());
  costs.training_seconds = training.Seconds();
  costs.model_megabytes = trained.model().size_bytes() * 1e-6;
  // A training with nothing new waits until the one before has given its memory back.
  RETURN_IF_ERROR(fleet->client().Train().status());
  costs.trained_megabytes = fleet->ResidentMegabytes();
  RETURN_IF_ERROR(fleet->Restart());
  RETURN_IF_ERROR(MeasureRecognition(*fleet, object_count, costs));
  RETURN_IF_ERROR(MeasureAdding(*fleet, object_count, views_each, costs));
  return costs;
}

absl::Status Run(Context& context) {
  const int usual = context.settings().quick ? 6 : 300;
  const int views_each = context.settings().quick ? 8 : 96;
  ASSIGN_OR_RETURN(const Costs small, Measure(usual, views_each));
  ASSIGN_OR_RETURN(const Costs large, Measure(10 * usual, views_each));
  constexpr auto kRight = cli::Table::Align::kRight;
  cli::Table table({{"OBJECTS"},
                    {std::to_string(usual), kRight},
                    {std::to_string(10 * usual), kRight},
                    {"RATIO", kRight},
                    {"GOAL"}});
  const auto number = [](double value) { return absl::StrFormat("%.2f", value); };
  for (const Row& row : kRows) {
    table.AddRow({row.label, number(small.*row.figure), number(large.*row.figure),
                  number(large.*row.figure / small.*row.figure), row.goal});
  }
  return context.Publish(
      absl::StrFormat("Rendered objects of %d views, as 96x96 JPEGs without masks.\n\n%s",
                      views_each, table.Text()));
}

const bool kRegistered = Register({.name = "scale",
                                   .summary = "300 objects of 96 views against 3,000",
                                   .run = Run,
                                   .slow = true});

}  // namespace
}  // namespace whatsit::bench
