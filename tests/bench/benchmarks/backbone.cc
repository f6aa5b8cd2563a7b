// whatsit, without and with a backbone, against DINOv2 with an index or a probe, in one process.

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/sources/files.h"
#include "client/cli/sources/source.h"
#include "core/backbone/load.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/fit.h"
#include "tests/bench/disturbances.h"
#include "tests/bench/exam.h"
#include "tests/bench/peers/dinov2.h"
#include "tests/bench/rooms.h"
#include "tests/bench/standings.h"

namespace whatsit::bench {
namespace {

namespace fs = std::filesystem;
using Task = Dinov2Peer::Task;

struct Contest {
  std::string split;
  Task task = Task::kInstance;
  bool disturbed_too = false;
};

std::vector<Contest> Contests() {
  return {{"coil-100/views36"},
          {"coil-100/views18", Task::kInstance, true},
          {"coil-100/views8"},
          {"coil-100/views4"},
          {"coil-100/open", Task::kInstance, true},
          {"eth-80/height"},
          {"eth-80/unseen", Task::kCategory},
          {"eth-80/open"},
          {"rgbd-objects/height"},
          {"rgbd-desk/frames"},
          {"rendered/views8"}};
}

// What `tools/backbone/run peers` prepares. whatsit uses the second; the third is the next faster.
constexpr const char* kSettings[] = {"224-float", "98-int8", "84-int8"};
constexpr int kOurSetting = 1;

// A split that asks about no more pictures than this is not thinned.
constexpr size_t kFewPictures = 1000;

// Depends on the file's name alone, so that all splits thin and spoil a picture alike.
Random RandomFor(const Entry& view) {
  Random random(0);
  for (const char letter : fs::path(view.image).filename().string()) random = random.Fork(letter);
  return random;
}

std::vector<Entry> Thinned(std::vector<Entry> views, int every) {
  if (views.size() <= kFewPictures) return views;
  std::erase_if(views, [&](const Entry& view) { return RandomFor(view).Bits() % every != 0; });
  return views;
}

absl::StatusOr<std::vector<Question>> LoadQuestions(
    const Split& split, int every, const std::function<void(cv::Mat3b&, Random)>& spoil = {}) {
  std::set<std::string> instances;
  std::set<std::string> categories;
  for (const Entry& view : split.taught) {
    instances.insert(view.instance);
    categories.insert(view.category);
  }
  const std::vector<Entry> views = Thinned(split.asked, every);
  if (views.empty()) return absl::InvalidArgumentError("--every leaves no picture to ask about");
  std::vector<Question> questions(views.size());
  RETURN_IF_ERROR(TryParallelFor(views.size(), [&](int i) -> absl::Status {
    const Entry& view = views[i];
    ASSIGN_OR_RETURN(questions[i].sighting, cli::LoadSighting(view));
    if (spoil) spoil(questions[i].sighting.frame.rgb, RandomFor(view).Fork(0));
    questions[i].truth = {view.instance, view.category, view.viewpoint.angle_degrees,
                          instances.contains(view.instance), categories.contains(view.category)};
    return absl::OkStatus();
  }));
  return questions;
}

// All contenders, taught the same views.
struct Contenders {
  absl::StatusOr<Standing> Ask(const std::string& name,
                               const std::vector<Question>& questions) const;

  std::vector<Entry> taught;
  Task task = Task::kInstance;
  FittedModel plain;
  FittedModel with_backbone;
  std::vector<Dinov2Peer> peers;
};

absl::StatusOr<Standing> Contenders::Ask(const std::string& name,
                                         const std::vector<Question>& questions) const {
  Announce("asking " + name);
  const bool by_instance = task == Task::kInstance;
  Standing standing{.name = name,
                    .measure = by_instance ? "instance_accuracy" : "category_accuracy",
                    .plain = {"whatsit"},
                    .with_backbone = {"whatsit with backbone"}};
  for (const auto& [sighting, truth] : questions) {
    standing.cases += by_instance ? truth.instance_taught : truth.category_taught;
  }
  if (standing.cases == 0) return absl::InvalidArgumentError("no taught object is asked about");
  ASSIGN_OR_RETURN(standing.plain.scores, AskModel(*plain.model, taught, questions));
  Scores& ours = standing.with_backbone.scores;
  ASSIGN_OR_RETURN(ours, AskModel(*with_backbone.model, taught, questions));
  const auto strangers = ours.find("stranger_named_rate");
  const double stranger_rate = std::max(0.01, strangers == ours.end() ? 0 : strangers->second);
  for (size_t i = 0; i < peers.size(); ++i) {
    ASSIGN_OR_RETURN(const std::vector<Showing> showings, peers[i].Ask(questions, stranger_rate));
    for (const auto& [search, scores] : showings) {
      standing.peers.push_back({absl::StrCat("DINOv2 ", kSettings[i], ", ", search), scores});
    }
  }
  return standing;
}

class Tournament {
 public:
  explicit Tournament(Context& context) : context_(context) {}

  absl::Status LoadNetworks() {
    const fs::path& output = context_.settings().output_folder;
    for (const char* setting : kSettings) {
      const fs::path folder = fs::path(WHATSIT_BACKBONES) / absl::StrCat("dinov2-small-", setting);
      BackboneFiles files;
      ASSIGN_OR_RETURN(files.description, cli::ReadFile(folder / kBackboneDescriptionFile));
      ASSIGN_OR_RETURN(files.network, cli::ReadFile(folder / kBackboneNetworkFile));
      ASSIGN_OR_RETURN(backbones_.emplace_back(), LoadBackbone(files));
      caches_.emplace_back(backbones_.back(), output / "vectors");
    }
    return absl::OkStatus();
  }

  absl::Status Hold(const Contest& contest) {
    const int every = context_.settings().every;
    ASSIGN_OR_RETURN(const Split split, LoadSplit(context_.settings(), contest.split));
    ASSIGN_OR_RETURN(const Contenders contenders, Teach(contest, split.taught));
    RETURN_IF_ERROR(Record(contenders, contest.split, LoadQuestions(split, every)));
    if (!contest.disturbed_too) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Rooms rooms, LoadRooms(context_.settings()));
    for (const Disturbance& disturbance : Disturbances()) {
      const auto spoil = [&](cv::Mat3b& rgb, Random random) {
        rgb = disturbance.apply(rgb, rooms, random);
      };
      RETURN_IF_ERROR(Record(contenders, contest.split + "/" + disturbance.name,
                             LoadQuestions(split, 2 * every, spoil)));
    }
    return absl::OkStatus();
  }

  absl::Status Summarise() {
    return standings_.empty() ? absl::OkStatus() : context_.Publish(SummaryText(standings_));
  }

 private:
  absl::StatusOr<Contenders> Teach(const Contest& contest, const std::vector<Entry>& views) {
    Announce("teaching " + contest.split);
    Contenders all{.taught = views, .task = contest.task};
    const TrainingSet set = ToTrainingSet(views);
    ASSIGN_OR_RETURN(all.plain, FitModel(set, {}));
    ASSIGN_OR_RETURN(all.with_backbone, FitModel(set, {.backbone = backbones_[kOurSetting]}));
    for (VectorCache& cache : caches_) {
      ASSIGN_OR_RETURN(Dinov2Peer peer, Dinov2Peer::Teach(cache, views, contest.task));
      all.peers.push_back(std::move(peer));
    }
    return all;
  }

  absl::Status Record(const Contenders& contenders, const std::string& name,
                      const absl::StatusOr<std::vector<Question>>& questions) {
    RETURN_IF_ERROR(questions.status());
    ASSIGN_OR_RETURN(standings_.emplace_back(), contenders.Ask(name, *questions));
    return context_.Publish(StandingText(standings_.back()));
  }

  Context& context_;
  std::vector<std::shared_ptr<const Backbone>> backbones_;
  std::vector<VectorCache> caches_;
  std::vector<Standing> standings_;
};

absl::Status Run(Context& context) {
  if (!fs::is_directory(WHATSIT_BACKBONES)) {
    return context.Publish("Left out: `./run bench backbone` downloads DINOv2 and runs this.\n");
  }
  Tournament tournament(context);
  RETURN_IF_ERROR(tournament.LoadNetworks());
  RETURN_IF_ERROR(context.Publish(absl::StrCat(
      "A split of over ", kFewPictures, " pictures asks one in ", context.settings().every,
      ", and half as many when they are spoiled. Times are\nof one thread. The peers are tuned on "
      "the asked pictures, and name as many strangers as whatsit\nwith the backbone, but at least "
      "1%.\n")));
  // Rendered objects stand in for COIL-100, or are asked for by name.
  const bool rendered = !HasSet(context.settings(), "coil-100") || !context.Wants("coil-100/open");
  for (const Contest& contest : Contests()) {
    const std::string set = fs::path(contest.split).parent_path();
    if (!context.Wants(contest.split) || (set == "rendered" && !rendered)) continue;
    RETURN_IF_ERROR(HasSet(context.settings(), set)
                        ? WithContext(tournament.Hold(contest), contest.split)
                        : context.Publish("Left out " + contest.split + ": set WHATSIT_DATA.\n"));
  }
  return tournament.Summarise();
}

std::vector<std::string> Parts() {
  std::vector<std::string> parts;
  for (const Contest& contest : Contests()) parts.push_back(contest.split);
  return parts;
}

const bool kRegistered =
    Register({"backbone", "against DINOv2 with FAISS or a linear probe", Run, Parts()});

}  // namespace
}  // namespace whatsit::bench
