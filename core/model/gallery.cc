#include "core/model/gallery.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace whatsit {
namespace {

// Similarity decides between taught objects. Kind decides for a stranger, which is about equally
// far from many, and the sketch when the picture is damaged.
constexpr float kMaxKindWeight = 2;
constexpr float kAgreementWeight = 0.06F;
// A category's kind is only as good as the number of views behind it. With this many it has half
// its weight.
constexpr float kKindViews = 150;
// Sketches are compared for the objects that could win by them.
constexpr int kMaxFinalists = 3;
constexpr float kMaxFinalistGap = 0.1F;

// How much a similarity falls, as a logarithm. `least` are the least errors among the objects that
// look about as much alike. An error counts as far as it is beyond what noise would add to that, or
// beyond what a poor outline or a side between the taught ones would explain.
float Penalty(const ReliefError& error, const ReliefError& least) {
  constexpr float kShapeWeight = 0.5F;
  constexpr float kSizeWeight = 8;
  constexpr float kShapeNoise = 0.08F;
  constexpr float kUsualShapeError = 0.5F;
  constexpr float kUsualScaleError = 0.07F;
  const float shape = error.shape - std::min(kUsualShapeError, 1.5F * least.shape + kShapeNoise);
  const float size = std::max(error.size * error.size - least.size * least.size,
                              error.scale * error.scale - kUsualScaleError * kUsualScaleError);
  return kShapeWeight * std::max(0.F, shape) + kSizeWeight * std::max(0.F, size);
}

// Depth only ever lowers a similarity, and not that of the right object. So objects that were
// taught without depth compete on equal terms.
void WeighDepth(const Gallery& gallery, const Embedding& embedding, const Relief& relief,
                std::vector<Hypothesis>& hypotheses) {
  float best_similarity = 0;
  for (const Hypothesis& hypothesis : hypotheses)
    best_similarity = std::max(best_similarity, hypothesis.evidence.similarity);

  ReliefError least{.shape = 1e3, .size = 1e3};
  std::vector<std::pair<Evidence*, ReliefError>> compared;
  for (auto& [object, view, evidence] : hypotheses) {
    if (gallery.reliefs[object]->empty()) continue;
    const std::optional<ReliefError> error = gallery.reliefs[object]->Compare(
        relief, gallery.appearances[object]->identities.Dots(embedding.identity));
    if (!error) continue;
    compared.emplace_back(&evidence, *error);
    if (evidence.similarity < best_similarity - kMaxFinalistGap) continue;
    least = {std::min(least.shape, error->shape), std::min(least.size, error->size)};
  }
  for (const auto& [evidence, error] : compared) {
    evidence->similarity *= std::exp(-Penalty(error, least));
    evidence->scale_error = error.scale;
  }
}

float Largest(const Vector& values) { return values.size() > 0 ? values.maxCoeff() : 0; }

float LargestExcept(Vector values, int index) {
  values[index] = 0;
  return values.maxCoeff();
}

}  // namespace

std::vector<Hypothesis> Gallery::Rank(const Observation& observation, std::span<const int> objects,
                                      int count, int absent_category) const {
  const Embedding& embedding = observation.embedding;
  Vector affinities = kinds.Dots(embedding.kind);
  if (absent_category != kNoCategory) affinities[absent_category] = 0;

  const float maturity = std::pow(view_count / (kKindViews * kinds.rows()), 2.F);
  const float kind_weight = kMaxKindWeight * maturity / (1 + maturity);
  const auto score = [&](const Hypothesis& hypothesis) {
    const Evidence& evidence = hypothesis.evidence;
    return evidence.similarity + kind_weight * evidence.affinity +
           kAgreementWeight * evidence.agreement;
  };

  std::vector<Hypothesis> ranked;
  ranked.reserve(objects.size());
  for (const int object : objects) {
    ranked.push_back(
        {.object = object,
         .evidence = {.similarity = appearances[object]->Similarity(embedding.identity),
                      .affinity = affinities[categories[object]],
                      .damage = embedding.damage}});
  }
  if (observation.relief) WeighDepth(*this, embedding, *observation.relief, ranked);
  std::ranges::stable_sort(ranked, std::greater(), score);
  Vector similarities(ranked.size());
  std::ranges::transform(ranked, similarities.begin(),
                         [](const auto& h) { return h.evidence.similarity; });

  int finalists = 0;
  while (finalists < std::min<int>(kMaxFinalists, ranked.size()) &&
         score(ranked[0]) - score(ranked[finalists]) < kMaxFinalistGap) {
    ++finalists;
  }
  ranked.resize(std::min<size_t>(std::max(count, finalists), ranked.size()));

  const float decoy_similarity = Largest(decoys.identities.Dots(embedding.identity));
  const float decoy_affinity = Largest(decoys.kinds.Dots(embedding.kind));
  for (int i = 0; i < std::ssize(ranked); ++i) {
    auto& [object, view, evidence] = ranked[i];
    const ViewMatch match = appearances[object]->ClosestView(observation, i < finalists);
    view = match.view;
    evidence.view_cosine = match.cosine;
    evidence.spacing_cosine = match.spacing_cosine;
    evidence.agreement = match.agreement;
    evidence.rival_similarity = std::max(decoy_similarity, LargestExcept(similarities, i));
    evidence.rival_affinity =
        std::max(decoy_affinity, LargestExcept(affinities, categories[object]));
  }
  std::ranges::stable_sort(ranked, std::greater(), score);
  ranked.resize(std::min<size_t>(count, ranked.size()));
  return ranked;
}

std::vector<int> NumberCategories(std::span<const std::string> names) {
  std::map<std::string, int> known;
  std::vector<int> numbers;
  int count = 0;
  for (const std::string& name : names) {
    const auto [entry, added] = known.try_emplace(name, count);
    numbers.push_back(added || name.empty() ? count++ : entry->second);
  }
  return numbers;
}

Decoys Decoys::Of(std::span<const Appearance* const> appearances, std::span<const int> categories) {
  int rows = 0;
  for (const Appearance* appearance : appearances) rows += appearance->identities.rows();
  Matrix stack(rows, appearances.front()->identities.cols());
  int at = 0;
  for (const Appearance* appearance : appearances) {
    stack.middleRows(at, appearance->identities.rows()) = appearance->identities.ToMatrix();
    at += appearance->identities.rows();
  }
  return {QuantisedMatrix(stack), CategoryKinds(appearances, categories)};
}

QuantisedMatrix CategoryKinds(std::span<const Appearance* const> appearances,
                              std::span<const int> categories) {
  Matrix sums = Matrix::Zero(std::ranges::max(categories) + 1, appearances.front()->kinds.cols());
  for (size_t object = 0; object < categories.size(); ++object)
    sums.row(categories[object]) += appearances[object]->mean_kind;
  for (auto sum : sums.rowwise()) sum.normalize();
  return QuantisedMatrix(sums);
}

}  // namespace whatsit
