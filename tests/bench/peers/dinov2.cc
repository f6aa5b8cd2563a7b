#include "tests/bench/peers/dinov2.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "client/cli/sources/source.h"
#include "core/base/status.h"
#include "core/image/region.h"
#include "tests/bench/exam.h"

namespace whatsit::bench {
namespace {

// The network takes as long for one picture as for another, so a few are enough to time it.
constexpr int kTimedQuestions = 5;
constexpr char kNamed[] = "known_named_rate";

absl::StatusOr<Cutout> AsGiven(const Sighting& sighting) {
  ASSIGN_OR_RETURN(const cv::Rect box, RegionBounds(sighting));
  return Cutout{.rgb = sighting.frame.rgb, .mask = sighting.region.mask, .box = box};
}

std::vector<int> LabelsOf(const std::vector<Entry>& views, Dinov2Peer::Task task) {
  std::map<std::string, int> numbers;
  std::vector<int> labels;
  labels.reserve(views.size());
  for (const Entry& view : views) {
    const std::string& name = task == Dinov2Peer::Task::kInstance ? view.instance : view.category;
    labels.push_back(numbers.emplace(name, numbers.size()).first->second);
  }
  return labels;
}

Scores ScoreWithThreshold(std::vector<Outcome> outcomes, double stranger_rate) {
  std::vector<float> strangers;
  for (const Outcome& outcome : outcomes) {
    if (outcome.IsStranger()) strangers.push_back(outcome.answer.confidence);
  }
  const bool open = !strangers.empty() && strangers.size() < outcomes.size();
  if (open) {
    std::ranges::sort(strangers, std::greater());
    const size_t allowed = std::lround(stranger_rate * strangers.size());
    const float threshold = strangers[std::min(allowed, strangers.size() - 1)];
    for (Outcome& one : outcomes) one.answer.instance_named = one.answer.confidence > threshold;
  }
  // A score is no probability.
  for (Outcome& outcome : outcomes) outcome.answer.confidence = 0;
  Scores scores = ScoresOf(outcomes);
  if (!open) {
    for (const char* key : {kNamed, "wrong_name_rate", "stranger_named_rate"}) scores.erase(key);
  }
  return scores;
}

// The best accuracies of all, and otherwise the scores of the setting that names most.
Scores BestOf(const std::vector<Scores>& settings) {
  const auto best_by = [&](const char* key) {
    return *std::ranges::max_element(settings, {}, [&](const Scores& scores) {
      return scores.contains(key) ? scores.at(key) : 0;
    });
  };
  Scores best = best_by(kNamed);
  for (const char* key : {"instance_accuracy", "category_accuracy"}) {
    if (best.contains(key)) best[key] = best_by(key).at(key);
  }
  return best;
}

}  // namespace

Dinov2Peer::Dinov2Peer(VectorCache& cache, std::vector<Entry> taught, std::vector<Family> families)
    : cache_(&cache), taught_(std::move(taught)), families_(std::move(families)) {}

absl::StatusOr<Dinov2Peer> Dinov2Peer::Teach(VectorCache& cache, std::vector<Entry> taught,
                                             Task task) {
  const auto load = [&](int i) -> absl::StatusOr<Cutout> {
    ASSIGN_OR_RETURN(const Sighting sighting, cli::LoadSighting(taught[i]));
    return AsGiven(sighting);
  };
  ASSIGN_OR_RETURN(const Matrix vectors, cache.Embed(taught.size(), load));
  const std::vector<int> labels = LabelsOf(taught, task);
  Family nearest{.name = "FAISS", .has_angles = true};
  Family probe{.name = "probe"};
  for (const int size : {cache.backbone().size(), cache.backbone().size() / 2}) {
    const Matrix used = vectors.leftCols(size);
    nearest.settings.push_back({size, NearestByFaiss(used)});
    for (const double cost : {1, 10, 100}) {
      probe.settings.push_back({size, LinearProbe(used, labels, cost)});
    }
  }
  return Dinov2Peer(cache, std::move(taught), {std::move(nearest), std::move(probe)});
}

absl::StatusOr<std::vector<Showing>> Dinov2Peer::Ask(const std::vector<Question>& questions,
                                                     double stranger_rate) const {
  const auto load = [&](int i) { return AsGiven(questions[i].sighting); };
  ASSIGN_OR_RETURN(const Matrix vectors, cache_->Embed(questions.size(), load));
  std::vector<Showing> showings;
  for (const Family& family : families_) {
    std::vector<Scores> settings;
    for (const auto& [size, search] : family.settings) {
      std::vector<Outcome> outcomes(questions.size());
      for (int i = 0; i < vectors.rows(); ++i) {
        outcomes[i] = ToOutcome(questions[i], search(vectors.row(i).head(size)), family);
      }
      settings.push_back(ScoreWithThreshold(std::move(outcomes), stranger_rate));
    }
    ASSIGN_OR_RETURN(Scores scores, Time(family.settings.back(), questions));
    scores.merge(BestOf(settings));
    showings.push_back({family.name, std::move(scores)});
  }
  return showings;
}

Outcome Dinov2Peer::ToOutcome(const Question& question, const Hit& hit,
                              const Family& family) const {
  const Entry& view = taught_[hit.view];
  Answer answer{.instance = view.instance, .category = view.category, .confidence = hit.score};
  if (family.has_angles) answer.angle_degrees = view.viewpoint.angle_degrees;
  return {question.truth, answer};
}

absl::StatusOr<Scores> Dinov2Peer::Time(const Setting& setting,
                                        const std::vector<Question>& questions) const {
  std::vector<double> milliseconds;
  for (int i = 0; i < kTimedQuestions; ++i) {
    const double start = ThreadMilliseconds();
    ASSIGN_OR_RETURN(const Cutout cutout,
                     AsGiven(questions[i * questions.size() / kTimedQuestions].sighting));
    ASSIGN_OR_RETURN(const Vector vector, cache_->backbone().Embed(cutout));
    setting.search(vector.head(setting.size));
    milliseconds.push_back(ThreadMilliseconds() - start);
  }
  return ScoresOfTimes(milliseconds);
}

}  // namespace whatsit::bench
