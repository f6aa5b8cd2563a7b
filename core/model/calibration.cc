#include "core/model/calibration.h"

#include <algorithm>
#include <cstdio>
#include <vector>

#include "core/base/knob.h"
#include "core/math/logistic.h"

namespace whatsit {
namespace {

const float kStrangerShare = Knob("ss", 0.1F);
const float kDisturbedShare = Knob("ds", 0.4F);
// The rendered trials count as much as those of this many taught objects.
const float kPriorObjects = Knob("po", 8);
// Against a total weight of 1. It only keeps the coefficients finite.
const float kRidge = Knob("cr", 1e-5F);

// Near 1 a similarity's distance from 1 is what matters, and by its ratio.
float Closeness(float similarity) { return -std::log(1.01F - std::min(similarity, 1.F)); }

Vector InstanceTerms(const Evidence& e) {
  return Vector{{1, Closeness(e.similarity), Closeness(e.rival_similarity),
                 Closeness(e.view_cosine), e.agreement, e.damage}};
}

Vector CategoryTerms(const Evidence& e) {
  return Vector{{1, Closeness(e.affinity), Closeness(e.rival_affinity), e.similarity,
                 e.affinity - e.rival_affinity, e.damage}};
}

struct WeightedTrial {
  const Trial* trial;
  float weight;
};

// Gives each kind of trial its share of `total`, however many of that kind there are.
void Weigh(std::span<const Trial> trials, float total, std::vector<WeightedTrial>& weighted) {
  int counts[2][2] = {};
  for (const Trial& trial : trials) ++counts[trial.stranger][trial.disturbed];
  for (const Trial& trial : trials) {
    const float share = (trial.stranger ? kStrangerShare : 1 - kStrangerShare) *
                        (trial.disturbed ? kDisturbedShare : 1 - kDisturbedShare);
    weighted.push_back({&trial, total * share / counts[trial.stranger][trial.disturbed]});
  }
}

Vector Regress(const std::vector<WeightedTrial>& trials, Vector (*terms)(const Evidence&),
               bool Trial::* outcome) {
  Matrix rows(trials.size(), Calibration::kTerms);
  Vector targets(trials.size());
  Vector weights(trials.size());
  for (int i = 0; i < rows.rows(); ++i) {
    rows.row(i) = terms(trials[i].trial->evidence);
    targets[i] = trials[i].trial->*outcome;
    weights[i] = trials[i].weight;
  }
  return FitLogistic(rows, targets, weights / weights.sum(), kRidge);
}

}  // namespace

Calibration Calibration::Fit(std::span<const Trial> taught, int object_count,
                             std::span<const Trial> prior) {
  if (const char* f = getenv("DUMP")) {
    FILE* o = fopen(f, "w");
    for (int w = 0; w < 2; ++w)
      for (auto& t : w ? prior : taught) {
        auto& e = t.evidence;
        fprintf(o, "%d %d %d %d %d %d %g %g %g %g %g %g %g", w, t.stranger, t.disturbed,
                t.instance_right, t.category_right, t.has_category, e.similarity,
                e.rival_similarity, e.affinity, e.rival_affinity, e.view_cosine, e.agreement,
                e.damage); for (float v : e.x) fprintf(o, " %g", v); fprintf(o, "\n");
      }
    fclose(o);
  }  // LAB
  const float prior_share = kPriorObjects / (kPriorObjects + object_count);
  std::vector<WeightedTrial> trials;
  Weigh(taught, 1 - prior_share, trials);
  Weigh(prior, prior_share, trials);
  Calibration calibration{.instance = Regress(trials, InstanceTerms, &Trial::instance_right)};
  std::erase_if(trials, [](const WeightedTrial& t) {
    return t.trial->instance_right || !t.trial->has_category;
  });
  calibration.category = Regress(trials, CategoryTerms, &Trial::category_right);
  return calibration;
}

float Calibration::InstanceProbability(const Evidence& evidence) const {
  return Sigmoid(instance.dot(InstanceTerms(evidence)));
}

float Calibration::CategoryProbability(const Evidence& evidence) const {
  return Sigmoid(category.dot(CategoryTerms(evidence)));
}

}  // namespace whatsit
