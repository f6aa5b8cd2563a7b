#include "core/model/gallery.h"

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/knob.h"

namespace whatsit {
namespace {

// Similarity decides between taught objects. Kind decides for a stranger, which is about equally
// far from many, and the sketch when the picture is damaged.
const float kKindWeight = Knob("kw", 0.3F);
const float kAgreementWeight = Knob("aw", 0.3F);
// Sketches are compared for the objects that could win by them.
constexpr int kMaxFinalists = 3;
constexpr float kMaxFinalistGap = 0.1F;

float Score(const Hypothesis& hypothesis) {
  const Evidence& evidence = hypothesis.evidence;
  return evidence.similarity + kKindWeight * evidence.affinity +
         kAgreementWeight * evidence.agreement;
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

  std::vector<Hypothesis> ranked;
  ranked.reserve(objects.size());
  for (const int object : objects) {
    ranked.push_back(
        {.object = object,
         .evidence = {.similarity = appearances[object]->Similarity(embedding.identity),
                      .affinity = affinities[categories[object]],
                      .damage = embedding.damage}});
  }
  std::ranges::stable_sort(ranked, std::greater(), Score);
  Vector similarities(ranked.size());
  std::ranges::transform(ranked, similarities.begin(),
                         [](const auto& h) { return h.evidence.similarity; });

  int finalists = 0;
  while (finalists < std::min<int>(kMaxFinalists, ranked.size()) &&
         Score(ranked[0]) - Score(ranked[finalists]) < kMaxFinalistGap) {
    ++finalists;
  }
  ranked.resize(std::min<size_t>(std::max(count, finalists), ranked.size()));

  const float decoy_similarity = Largest(decoys.identities.Dots(embedding.identity));
  const float decoy_affinity = Largest(decoys.kinds.Dots(embedding.kind));
  for (int i = 0; i < std::ssize(ranked); ++i) {
    auto& [object, view, evidence] = ranked[i];
    const ViewMatch match = appearances[object]->ClosestView(observation, i < finalists);
    view = match.view;
    if (i < finalists && !appearances[object]->sketches->empty()) {  // LAB
      auto& A = *appearances[object]; Vector c = A.identities.Dots(embedding.identity); float best = -1; int bv = 0;
      for (int t = 0; t < 8; ++t) { int v; if (c.maxCoeff(&v) <= 0) break; c[v] = 0; float a = SketchAgreement(observation.sketch, (*A.sketches)[v]); if (a > best) best = a, bv = v; }
      SKX = evidence.x + 1; evidence.x[0] = SketchAgreement(observation.sketch, (*A.sketches)[bv]); SKX = nullptr;
      Vector r = A.identities.ToMatrix().row(view); c = A.identities.Dots(r); c[view] = 0; evidence.x[6] = c.maxCoeff();
    }
    evidence.view_cosine = match.cosine;
    evidence.agreement = match.agreement;
    evidence.rival_similarity = std::max(decoy_similarity, LargestExcept(similarities, i));
    evidence.rival_affinity =
        std::max(decoy_affinity, LargestExcept(affinities, categories[object]));
  }
  std::ranges::stable_sort(ranked, std::greater(), Score);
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

QuantisedMatrix StackIdentities(std::span<const Appearance> appearances) {
  int rows = 0;
  for (const Appearance& appearance : appearances) rows += appearance.identities.rows();
  Matrix stack(rows, kIdentitySize);
  int at = 0;
  for (const Appearance& appearance : appearances) {
    stack.middleRows(at, appearance.identities.rows()) = appearance.identities.ToMatrix();
    at += appearance.identities.rows();
  }
  return QuantisedMatrix(stack);
}

QuantisedMatrix CategoryKinds(std::span<const int> categories,
                              std::span<const Vector> object_kinds) {
  Matrix sums = Matrix::Zero(std::ranges::max(categories) + 1, kKindSize);
  for (size_t object = 0; object < categories.size(); ++object)
    sums.row(categories[object]) += object_kinds[object];
  for (auto sum : sums.rowwise()) sum.normalize();
  return QuantisedMatrix(sums);
}

}  // namespace whatsit
