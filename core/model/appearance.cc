#include "core/model/appearance.h"

#include <algorithm>
#include <utility>

#include "core/math/decompositions.h"
#include "core/math/stack_rows.h"

namespace whatsit {
namespace {

constexpr int kMaxRank = 48;
constexpr int kSketchesCompared = 3;

// The r of Similarity. A few views say little of what lies between them, and very many add little
// but noise, with which they would come to explain everything.
float Ridge(int views) { return std::max({0.1F, std::min(0.3F, 2.4F / views), views / 240.F}); }

}  // namespace

Appearance Appearance::Fit(std::span<const Embedding> views, SharedSketches sketches) {
  const Matrix identities = StackRows(views, &Embedding::identity);
  const auto [values, vectors] = PrincipalAxes(identities, kMaxRank, Random(0));
  const float ridge = Ridge(identities.rows());
  Matrix span = (values.array() / (values.array() + ridge)).sqrt().matrix().asDiagonal() * vectors;
  if (span.rows() > 0 && span.row(0).dot(MeanRow(identities)) < 0) span.row(0) *= -1;
  return {QuantisedMatrix(identities), QuantisedMatrix(StackRows(views, &Embedding::kind)),
          QuantisedMatrix(span), std::move(sketches)};
}

Appearance::Appearance(QuantisedMatrix view_identities, QuantisedMatrix view_kinds,
                       QuantisedMatrix axes, SharedSketches view_sketches)
    : identities(std::move(view_identities)),
      kinds(std::move(view_kinds)),
      mean_kind(MeanRow(kinds.ToMatrix())),
      span(std::move(axes)),
      sketches(std::move(view_sketches)) {}

float Appearance::Similarity(const Vector& identity) const {
  const Vector along = span.Dots(identity);
  return along.size() > 0 && along[0] > 0 ? std::min(1.F, along.norm()) : 0;
}

ViewMatch Appearance::ClosestView(const Observation& observation, bool compare_sketches) const {
  Vector cosines = identities.Dots(observation.embedding.identity);
  ViewMatch match;
  match.cosine = cosines.maxCoeff(&match.view);
  Vector neighbours = identities.Dots(identities.Row(match.view));
  neighbours[match.view] = 0;
  match.spacing_cosine = neighbours.maxCoeff();
  for (int tried = 0; compare_sketches && !sketches->empty() && tried < kSketchesCompared;
       ++tried) {
    int view = 0;
    if (cosines.maxCoeff(&view) <= 0) break;
    match.agreement =
        std::max(match.agreement, SketchAgreement(observation.sketch, (*sketches)[view]));
    cosines[view] = 0;
  }
  return match;
}

}  // namespace whatsit
