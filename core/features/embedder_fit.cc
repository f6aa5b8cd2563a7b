#include "core/features/embedder_fit.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/math/decompositions.h"
#include "core/math/products.h"

namespace whatsit {
namespace {

// Enough views to find a few hundred principal axes.
constexpr int kMaxAxisViews = 1152;

// What one part of the embedding is to ignore.
struct Nuisance {
  int DescribedView::* group;
  float disturbance_weight;
  float group_weight;
  // By dimension: added to the diagonal, as a share of the disturbances' mean variance.
  Vector ridges;
};

// `emphasis` is by Attribute.
Vector Ridges(const Describer& describer, float ridge, const std::array<float, 4>& emphasis) {
  Vector ridges(describer.size());
  int at = 0;
  for (const Codebook& codebook : describer.codebooks()) {
    const float weight = emphasis[static_cast<int>(codebook.parts().attribute)];
    ridges.segment(at, codebook.size()).setConstant(ridge / (weight * weight));
    at += codebook.size();
  }
  return ridges;
}

// What a turn does to an object is left to its own views to explain, if it has enough of them. With
// few, the embedding itself must ignore it.
float TurnWeight(float views_per_object) {
  constexpr float kEnoughViews = 20;
  return std::clamp(0.3F * std::pow(kEnoughViews / views_per_object, 3.F), 0.3F, 4.F);
}

// Each copy less its view.
Matrix Changes(const Matrix& descriptions, const std::vector<DescribedView>& views) {
  int count = 0;
  for (const DescribedView& view : views) count += view.copies;
  Matrix changes(count, descriptions.cols());
  int at = 0;
  for (const DescribedView& view : views) {
    changes.middleRows(at, view.copies) =
        descriptions.middleRows(view.row + 1, view.copies).rowwise() - descriptions.row(view.row);
    at += view.copies;
  }
  return changes;
}

Matrix WithinGroupCovariance(const Matrix& descriptions, const std::vector<DescribedView>& views,
                             int DescribedView::* group) {
  std::map<int, std::vector<int>> rows_by_group;
  for (const DescribedView& view : views) rows_by_group[view.*group].push_back(view.row);
  Matrix deviations(views.size(), descriptions.cols());
  int at = 0;
  for (const auto& [label, rows] : rows_by_group) {
    auto members = deviations.middleRows(at, rows.size());
    members = descriptions(rows, Eigen::all);
    members.rowwise() -= MeanRow(members);
    at += rows.size();
  }
  Matrix covariance = Scatter(deviations);
  covariance /= views.size();
  return covariance;
}

Cholesky Whitener(const Nuisance& nuisance, const Matrix& disturbance, Matrix within) {
  within = nuisance.group_weight * within + nuisance.disturbance_weight * disturbance;
  within.diagonal() += disturbance.diagonal().mean() * nuisance.ridges.transpose();
  return Cholesky(std::move(within));
}

struct CentredViews {
  Vector mean;
  Matrix rows;
};

CentredViews SampleViews(const Matrix& descriptions, const std::vector<DescribedView>& views,
                         Random random) {
  std::vector<int> rows = random.Sample(kMaxAxisViews, views.size());
  for (int& row : rows) row = views[row].row;
  CentredViews sample{.rows = descriptions(rows, Eigen::all)};
  sample.mean = MeanRow(sample.rows);
  sample.rows.rowwise() -= sample.mean;
  return sample;
}

// Zero rows stand in for axes that too few views cannot give.
Matrix PadRows(const Matrix& rows, int count) {
  Matrix padded = Matrix::Zero(count, rows.cols());
  padded.topRows(rows.rows()) = rows;
  return padded;
}

// Quantises the axes, and sets the offsets so that `mean` has no identity, kind or damage.
Embedder Assemble(const Matrix& identity, const Matrix& kind, const Vector& damage,
                  const Vector& mean) {
  Matrix axes(Embedder::kOutputs, mean.size());
  axes << PadRows(identity, kIdentitySize), PadRows(kind, kKindSize), damage;
  QuantisedMatrix quantised(axes);
  Vector offsets = -quantised.Dots(mean);
  return {std::move(quantised), std::move(offsets)};
}

// The principal axes of whitened views.
struct Discriminant {
  Cholesky whitener;
  // Their values are the views' variances.
  Eigenpairs whitened;
  Matrix axes;
};

Discriminant Discriminate(Cholesky whitener, const CentredViews& sample, int count,
                          const Random& random) {
  Eigenpairs whitened = PrincipalAxes(whitener.Whiten(sample.rows), count, random);
  whitened.values /= sample.rows.rows();
  Matrix axes = whitener.UnwhitenAxes(whitened.vectors);
  return {std::move(whitener), std::move(whitened), std::move(axes)};
}

// sqrt(1 - cosine) between each copy's identity and its view's.
Vector Damages(const Matrix& descriptions, const std::vector<DescribedView>& views,
               const Matrix& changes, const Matrix& axes, const Vector& mean) {
  std::vector<int> rows;
  rows.reserve(views.size());
  for (const DescribedView& view : views) rows.push_back(view.row);
  const Matrix clean = MultiplyTransposed(descriptions(rows, Eigen::all).rowwise() - mean, axes);
  const Matrix moves = MultiplyTransposed(changes, axes);
  Vector damages(changes.rows());
  for (int view = 0, at = 0; view < clean.rows(); ++view) {
    for (int copy = 0; copy < views[view].copies; ++copy, ++at) {
      const float cosine =
          clean.row(view).normalized().dot((clean.row(view) + moves.row(at)).normalized());
      damages[at] = std::sqrt(std::max(0.F, 1 - cosine));
    }
  }
  return damages;
}

// Least squares for the damage of a copy, and for none of a clean view. Pictures vary as the
// changes do and as the views do, which after whitening is 1 in every direction plus the views'
// variance along their axes, so the normal equations need no new factorisation.
Vector DamageAxis(const Discriminant& identity, const Matrix& changes, const Vector& damages) {
  const auto& [variances, axes] = identity.whitened;
  // Clean views count as much as copies, and add nothing to the sum of changes.
  const Vector centred = damages.array() - damages.mean() / 2;
  Vector direction = identity.whitener.Whiten(Multiply(centred, changes));
  const Vector along = MultiplyTransposed(direction, axes);
  direction -=
      Multiply((along.array() * variances.array() / (1 + variances.array())).matrix(), axes);
  const Vector axis = identity.whitener.UnwhitenAxes(direction);
  const Vector predicted = MultiplyTransposed(axis, changes);
  return axis * (predicted.dot(damages) / std::max(predicted.squaredNorm(), 1e-20F));
}

Embedder Ignore(const Nuisance& for_identity, const Nuisance& for_kind, const Matrix& descriptions,
                const std::vector<DescribedView>& views, const Random& random) {
  const CentredViews sample = SampleViews(descriptions, views, random.Fork(0));
  const Matrix changes = Changes(descriptions, views);
  Matrix disturbance = Scatter(changes);
  disturbance /= changes.rows();
  const auto discriminate = [&](const Nuisance& nuisance, int count) {
    Matrix within = WithinGroupCovariance(descriptions, views, nuisance.group);
    return Discriminate(Whitener(nuisance, disturbance, std::move(within)), sample, count,
                        random.Fork(1));
  };
  const Matrix kind = discriminate(for_kind, kKindSize).axes;
  const Discriminant identity = discriminate(for_identity, kIdentitySize);
  const Vector damages = Damages(descriptions, views, changes, identity.axes, sample.mean);
  return Assemble(identity.axes, kind, DamageAxis(identity, changes, damages), sample.mean);
}

}  // namespace

Embedder FitDiscriminantEmbedder(const Describer& describer, const Matrix& descriptions,
                                 const std::vector<DescribedView>& views, float views_per_object,
                                 const Random& random) {
  // The instances of a category differ in colour more than in shape.
  return Ignore(
      {&DescribedView::instance, 1, TurnWeight(views_per_object),
       Ridges(describer, 0.15F, {1, 1, 1.3F, 0.4F})},
      {&DescribedView::category, 0.15F, 1, Ridges(describer, 0.02F, {1, 0.35F, 0.06F, 1})},
      descriptions, views, random);
}

Embedder FitBackboneEmbedder(const Matrix& vectors, const std::vector<DescribedView>& views,
                             const Random& random) {
  const Vector ones = Vector::Ones(vectors.cols());
  return Ignore({&DescribedView::instance, 0.5F, 1, 0.3F * ones},
                {&DescribedView::category, 0.3F, 1, ones}, vectors, views, random);
}

Embedder FitPrincipalEmbedder(const Matrix& descriptions, const std::vector<DescribedView>& views,
                              const Random& random) {
  const CentredViews sample = SampleViews(descriptions, views, random.Fork(0));
  const auto [values, vectors] = PrincipalAxes(sample.rows, kIdentitySize, random.Fork(1));
  // Half way to white: SGD then reaches the weak axes, on which instances differ.
  const Matrix axes = values.array().pow(-0.25F).matrix().asDiagonal() * vectors;
  return Assemble(axes, axes.topRows(std::min<int>(kKindSize, axes.rows())),
                  Vector::Zero(axes.cols()), sample.mean);
}

}  // namespace whatsit
