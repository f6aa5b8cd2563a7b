#include "core/model/calibration.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/math/logistic.h"

namespace whatsit {
namespace {

constexpr float kDisturbedShare = 0.35F;
// The rendered trials count as much as those of this many taught objects.
constexpr float kPriorObjects = 12;
// To a model of few objects anything unfamiliar looks damaged, so it must be slow to believe in
// damage. With this many objects it expects half of kDisturbedShare.
constexpr float kDamageObjects = 20;
// Against a total weight of 1. It only keeps the coefficients finite.
constexpr float kRidge = 1e-5F;
// What is learned of categories rests on as many cases as there are objects, not pictures, and is
// held back by this over their number.
constexpr float kCategoryRidge = 0.01F;

// Near 1 a similarity's distance from 1 is what matters, and by its ratio.
float Closeness(float similarity) { return -std::log(1.01F - std::min(similarity, 1.F)); }

Vector Terms(Calibration::Regression regression, const Evidence& e) {
  if (regression == Calibration::kIsDisturbed) return Vector{{1, e.damage, 0, 0, 0, 0}};
  if (regression == Calibration::kCategory) {
    return Vector{{1, Closeness(e.affinity), Closeness(e.rival_affinity), e.similarity,
                   e.affinity - e.rival_affinity, e.damage}};
  }
  // A lone view, or a repeated one, says nothing of how fast the object changes.
  const float spacing = std::clamp(e.spacing_cosine, 0.6F, 0.97F);
  return Vector{{1, Closeness(e.similarity), Closeness(e.rival_similarity),
                 Closeness(e.view_cosine), Closeness(spacing), e.agreement}};
}

float Probability(const Matrix& coefficients, Calibration::Regression regression,
                  const Evidence& evidence) {
  const float log_odds = coefficients.row(regression).dot(Terms(regression, evidence));
  // A model file may hold numbers that are finite and still overflow.
  return std::isnan(log_odds) ? 0 : Sigmoid(log_odds);
}

struct WeightedTrial {
  const Trial* trial;
  // All four kinds of trial (stranger or not, disturbed or not) have the same total.
  float weight;
};

// `totals` are for trials of taught objects, and of strangers.
void Weigh(std::span<const Trial> trials, std::array<float, 2> totals,
           std::vector<WeightedTrial>& weighted) {
  int counts[2][2] = {};
  for (const Trial& trial : trials) ++counts[trial.stranger][trial.disturbed];
  for (const Trial& trial : trials) {
    weighted.push_back({&trial, totals[trial.stranger] / counts[trial.stranger][trial.disturbed]});
  }
}

float Share(bool holds, float share) { return holds ? share : 1 - share; }

// `share_of` gives the share of real pictures that are of a trial's kind, or 0 to leave it out.
Vector Regress(const std::vector<WeightedTrial>& trials, Calibration::Regression regression,
               bool Trial::* outcome, absl::FunctionRef<float(const Trial&)> share_of,
               float ridge = kRidge) {
  Matrix rows(trials.size(), Calibration::kTerms);
  Vector targets(trials.size());
  Vector weights(trials.size());
  for (int i = 0; i < rows.rows(); ++i) {
    const auto& [trial, weight] = trials[i];
    rows.row(i) = Terms(regression, trial->evidence);
    targets[i] = trial->*outcome;
    weights[i] = weight * share_of(*trial);
  }
  return FitLogistic(rows, targets, weights / weights.sum(), ridge);
}

}  // namespace

Calibration Calibration::Fit(std::span<const Trial> taught, int object_count,
                             std::span<const Trial> prior, float stranger_share) {
  // One object has no strangers to offer, and objects with one view have no new views.
  const auto prior_share = [&](bool stranger) {
    const bool offered = std::ranges::count(taught, stranger, &Trial::stranger) > 0;
    return offered ? kPriorObjects / (kPriorObjects + object_count) : 1;
  };
  std::vector<WeightedTrial> trials;
  Weigh(taught, {1 - prior_share(false), 1 - prior_share(true)}, trials);
  std::vector<WeightedTrial> category_trials = trials;
  Weigh(prior, {prior_share(false), prior_share(true)}, trials);
  // How alike the instances of a category are, only the user's own objects can show.
  std::copy_if(trials.begin() + taught.size(), trials.end(), std::back_inserter(category_trials),
               [](const WeightedTrial& t) { return t.trial->strange_category; });

  const float disturbed_share = kDisturbedShare * object_count / (kDamageObjects + object_count);
  const auto disturbed = [&](const Trial& t) { return Share(t.disturbed, disturbed_share); };
  const auto stranger = [&](const Trial& t) { return Share(t.stranger, stranger_share); };
  Matrix coefficients(kRegressions, kTerms);
  coefficients << Regress(trials, kIsDisturbed, &Trial::disturbed, disturbed),
      Regress(trials, kInstanceIfClean, &Trial::instance_right,
              [&](const Trial& t) { return t.disturbed ? 0 : stranger(t); }),
      Regress(trials, kInstanceIfDisturbed, &Trial::instance_right,
              [&](const Trial& t) { return t.disturbed ? stranger(t) : 0; }),
      Regress(
          category_trials, kCategory, &Trial::category_right,
          [&](const Trial& t) {
            return t.has_category && !t.instance_right ? stranger(t) * disturbed(t) : 0;
          },
          kCategoryRidge / object_count);
  return {coefficients};
}

float Calibration::InstanceProbability(const Evidence& evidence) const {
  const float fitted = std::lerp(Probability(coefficients, kInstanceIfClean, evidence),
                                 Probability(coefficients, kInstanceIfDisturbed, evidence),
                                 Probability(coefficients, kIsDisturbed, evidence));
  // The trials may hold no twins, but an update can add one. However well two objects match, a tie
  // is an even chance; the rival must be a fifth farther away before the chance can reach 0.9.
  constexpr float kTieSharpness = 12;
  const float lead = Closeness(evidence.similarity) - Closeness(evidence.rival_similarity);
  // Nor need they hold a larger copy of an object. One that is 15% off cannot reach 0.9.
  constexpr float kEvenScaleError = 0.2F;
  constexpr float kScaleSharpness = 40;
  const float fit = evidence.scale_error ? kEvenScaleError - *evidence.scale_error : 1;
  return std::min(fitted, Sigmoid(std::min(kTieSharpness * lead, kScaleSharpness * fit)));
}

float Calibration::CategoryProbability(const Evidence& evidence) const {
  return Probability(coefficients, kCategory, evidence);
}

}  // namespace whatsit
