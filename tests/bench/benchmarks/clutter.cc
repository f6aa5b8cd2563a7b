// Taught objects in cluttered frames without depth, through the core alone.

#include <ctime>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/sources/source.h"
#include "client/cli/terminal/table.h"
#include "core/base/status.h"
#include "core/model/fit.h"
#include "core/render/turntable.h"
#include "core/report/measures.h"
#include "tests/bench/cluttered_frames.h"
#include "tests/bench/exam.h"
#include "tests/bench/frame_sets.h"
#include "tests/bench/rooms.h"
#include "tests/support/collage.h"

namespace whatsit::bench {
namespace {

constexpr double kMinNamesRight = 0.95;
constexpr double kMaxTimeInCrops = 100;

using Frames = std::vector<LabelledFrame>;
using Background = std::function<absl::StatusOr<cv::Mat3b>(Random)>;

// Of the whole process, which does one thing at a time while it is timed.
double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// A trained model, and the table of how it does.
class Scorecard {
 public:
  static absl::StatusOr<Scorecard> Teach(Context& context, const std::string& title,
                                         const TrainingSet& set) {
    Announce("training " + title);
    ASSIGN_OR_RETURN(const FittedModel fitted, FitModel(set, {}));
    ASSIGN_OR_RETURN(Sighting crop, set[0].views[0].load());
    crop.frame.depth_metres.release();
    const double start = CpuSeconds();
    RETURN_IF_ERROR(fitted.model->Search({cv::Mat3b()}, {}).status());
    RETURN_IF_ERROR(context.Publish(
        absl::StrFormat("-- %s. The first search takes %.0f ms more, for its index.\n", title,
                        1e3 * (CpuSeconds() - start))));
    return Scorecard(context, fitted.model, std::move(crop));
  }

  // `empty` are frames without a taught object. A goal of 0 is none.
  absl::Status Add(const std::string& name, const Frames& frames, const Frames& empty,
                   double goal) {
    ASSIGN_OR_RETURN(const Result result, Survey(frames));
    ASSIGN_OR_RETURN(const Result blank, Survey(empty));
    const SurveyScore& score = result.score;
    const double found = 1.0 * score.named_right / score.labelled;
    const double right = 1.0 * score.named_right / std::max(1, score.named);
    const double crops = Quantile(result.times_in_crops, 0.5);
    const bool met = found >= goal && right >= kMinNamesRight && crops <= kMaxTimeInCrops;
    const bool judged = goal > 0 && !context_->settings().quick;
    const auto share = [](double value) { return FormatValue(Measure::Unit::kFraction, value); };
    table_.AddRow(
        {name, absl::StrCat(score.labelled), share(found), share(right),
         absl::StrCat(blank.score.named, " in ", empty.size()),
         absl::StrFormat("%.0f", Quantile(result.times_ms, 0.5)), absl::StrFormat("%.0f", crops),
         judged ? absl::StrFormat("%.0f%%, %.0f%%, %.0f: %s", 100 * goal, 100 * kMinNamesRight,
                                  kMaxTimeInCrops, met ? "met" : "MISSED")
                : ""});
    return absl::OkStatus();
  }

  // On backgrounds that are also asked about bare.
  absl::Status AddPasted(const std::string& name, std::span<const TrainingObject> objects,
                         const Background& background, const Pasting& pasting, double goal) {
    Frames frames;
    Frames empty;
    for (int i = 0; i < (context_->settings().quick ? 2 : 40); ++i) {
      const Random random = Random(seed_).Fork(i);
      ASSIGN_OR_RETURN(const cv::Mat3b rgb, background(random.Fork(0)));
      ASSIGN_OR_RETURN(frames.emplace_back(),
                       PasteOnClutter(rgb, objects, pasting, random.Fork(1)));
      if (i % 2 == 0) empty.push_back({{rgb}});
    }
    ++seed_;
    return Add(name, frames, empty, goal);
  }

  absl::Status Publish() { return context_->Publish(table_.Text()); }

 private:
  struct Result {
    SurveyScore score;
    std::vector<float> times_ms;
    std::vector<float> times_in_crops;
  };

  Scorecard(Context& context, std::shared_ptr<const Model> model, Sighting crop)
      : context_(&context), model_(std::move(model)), crop_(std::move(crop)) {}

  absl::StatusOr<Result> Survey(const Frames& frames) const {
    Result result;
    for (const auto& [frame, labels] : frames) {
      const double start = CpuSeconds();
      ASSIGN_OR_RETURN(const SceneSurvey survey, SurveyScene(*model_, {.rgb = frame.rgb}, {}));
      const double seconds = CpuSeconds() - start;
      ASSIGN_OR_RETURN(const double crop_seconds, TimeCrop());
      result.score.Add(labels, survey.objects);
      result.times_ms.push_back(1e3 * seconds);
      result.times_in_crops.push_back(seconds / crop_seconds);
    }
    return result;
  }

  absl::StatusOr<double> TimeCrop() const {
    std::vector<float> seconds;
    for (int i = 0; i < 7; ++i) {
      const double start = CpuSeconds();
      RETURN_IF_ERROR(model_->Recognize(crop_, {}).status());
      seconds.push_back(CpuSeconds() - start);
    }
    return Quantile(seconds, 0.5);
  }

  static constexpr auto kRight = cli::Table::Align::kRight;

  Context* context_;
  std::shared_ptr<const Model> model_;
  Sighting crop_;
  uint64_t seed_ = 0;
  cli::Table table_{{{"FRAMES"},
                     {"OBJECTS", kRight},
                     {"FOUND AND NAMED", kRight},
                     {"NAMES RIGHT", kRight},
                     {"NAMES IN EMPTY FRAMES", kRight},
                     {"ms", kRight},
                     {"CROPS", kRight},
                     {"GOALS"}}};
};

cv::Mat3b Shapes(Random random) { return ShapeClutter({640, 480}, random); }

absl::Status RunDesk(Context& context) {
  constexpr double kGoal = 0.75;
  const Settings settings{.data_folder = context.settings().data_folder};
  ASSIGN_OR_RETURN(Split split, LoadSplit(settings, "rgbd-desk/frames"));
  ASSIGN_OR_RETURN(const Frames frames, LoadFrames(split.asked));
  Frames other_rooms;
  if (HasSet(settings, "osd")) {
    ASSIGN_OR_RETURN(const cli::Source source,
                     cli::ReadSource(settings.data_folder / "osd/boxes.csv"));
    ASSIGN_OR_RETURN(other_rooms,
                     LoadFrames(std::vector<Entry>(source.inputs.begin(), source.inputs.end())));
  }
  for (const std::string taught : {"boxes with depth", "boxes alone"}) {
    ASSIGN_OR_RETURN(Scorecard card, Scorecard::Teach(context, "rgbd-desk, taught from " + taught,
                                                      ToTrainingSet(split.taught)));
    RETURN_IF_ERROR(card.Add("the desk", frames, other_rooms, kGoal));
    RETURN_IF_ERROR(card.Publish());
    for (Entry& view : split.taught) view.depth.clear();
  }
  return absl::OkStatus();
}

absl::StatusOr<Exam> CoilWithoutAngles(const Settings& settings) {
  ASSIGN_OR_RETURN(Split split, LoadSplit(settings, "coil-100/views8"));
  for (Entry& view : split.taught) view.viewpoint = {};
  return ToExam("coil-100", split);
}

absl::Status RunCoil(Context& context) {
  constexpr double kGoal = 0.85;
  ASSIGN_OR_RETURN(const Exam exam, CoilWithoutAngles(context.settings()));
  ASSIGN_OR_RETURN(const Rooms rooms, LoadRooms(context.settings()));
  const auto room = [&](Random random) { return rooms[random.Below(rooms.size())]; };
  ASSIGN_OR_RETURN(Scorecard card,
                   Scorecard::Teach(context, "coil-100, from 8 views", exam.taught));
  RETURN_IF_ERROR(card.AddPasted("rooms", exam.asked, room, {}, kGoal));
  RETURN_IF_ERROR(card.AddPasted("shapes", exam.asked, Shapes, {}, kGoal));
  if (HasSet(context.settings(), "eth-80")) {
    ASSIGN_OR_RETURN(const Split split, LoadSplit(context.settings(), "eth-80/height"));
    const auto tiles = std::bind_front(Tile, ToTrainingSet(split.asked));
    RETURN_IF_ERROR(card.AddPasted("eth-80 tiles", exam.asked, tiles, {}, kGoal));
  }
  RETURN_IF_ERROR(card.AddPasted("rooms, 44 to 64 px", exam.asked, room, {5, 44, 64}, 0));
  RETURN_IF_ERROR(card.AddPasted("rooms, 200 to 400 px", exam.asked, room, {2, 200, 400}, 0));
  RETURN_IF_ERROR(
      card.AddPasted("rooms, a tenth hidden", exam.asked, room, {.hidden_share = 0.1F}, 0));
  RETURN_IF_ERROR(card.Publish());

  const size_t count = exam.taught.size() * 7 / 10;
  const TrainingSet most(exam.taught.begin(), exam.taught.begin() + count);
  const auto strangers = [&](Random random) {
    return Heap(room(random), std::span(exam.asked).subspan(count), random.Fork(0));
  };
  ASSIGN_OR_RETURN(card, Scorecard::Teach(context, absl::StrCat(count, " of them"), most));
  RETURN_IF_ERROR(card.AddPasted("a heap of the others", std::span(exam.asked).first(count),
                                 strangers, {}, kGoal));
  return card.Publish();
}

// Each of a category of its own. Seen from 8 sides, beginning at `first_degrees`.
TrainingSet Rendered(uint64_t seed, int count, float first_degrees) {
  TrainingSet set(count);
  for (int i = 0; i < count; ++i) {
    set[i].id = absl::StrCat(i);
    for (int view = 0; view < 8; ++view) {
      set[i].views.push_back({absl::StrCat(view), {}, [=] {
                                return Sighting(RenderOnTurntable(MakeSyntheticObject(seed, i, 0),
                                                                  {first_degrees + 45 * view}));
                              }});
    }
  }
  return set;
}

absl::Status RunRendered(Context& context, int count) {
  const TrainingSet strangers = Rendered(2, 100, 0);
  const auto heap = [&](Random random) { return Heap(Shapes(random), strangers, random.Fork(0)); };
  ASSIGN_OR_RETURN(
      Scorecard card,
      Scorecard::Teach(context, absl::StrCat(count, " rendered objects"), Rendered(1, count, 0)));
  const TrainingSet asked = Rendered(1, count, 12);
  RETURN_IF_ERROR(card.AddPasted("shapes", asked, Shapes, {}, 0));
  RETURN_IF_ERROR(card.AddPasted("a heap of others", asked, heap, {}, 0));
  return card.Publish();
}

absl::Status Run(Context& context) {
  for (const auto& [set, run] : {std::pair("rgbd-desk", &RunDesk), {"coil-100", &RunCoil}}) {
    if (!context.Wants(set)) continue;
    RETURN_IF_ERROR(
        HasSet(context.settings(), set)
            ? run(context)
            : context.Publish(absl::StrCat("Left out ", set,
                                           ": set WHATSIT_DATA to a folder that holds it.\n")));
  }
  for (const int count : {10, 300, 3000}) {
    if (!context.Wants(absl::StrCat("rendered/", count)) ||
        (context.settings().quick && count > 10))
      continue;
    RETURN_IF_ERROR(RunRendered(context, count));
  }
  return absl::OkStatus();
}

const bool kRegistered =
    Register({"clutter",
              "searching frames without depth for taught objects",
              Run,
              {"rgbd-desk", "coil-100", "rendered/10", "rendered/300", "rendered/3000"}});

}  // namespace
}  // namespace whatsit::bench
