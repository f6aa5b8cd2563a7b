#include "core/features/embedder_fit.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/base/knob.h"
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
  // Added to the diagonal as a share of its mean, divided by the square of an attribute's emphasis.
  float ridge;
  // By Attribute.
  std::array<float, 4> emphasis;
};

const Nuisance kIdentityNuisance{&DescribedView::instance,
                                 1,
                                 Knob("be", 0.3F),
                                 Knob("rho", 0.1F),
                                 {1, 1, Knob("wc", 1.3F), Knob("wo", 0.4F)}};
// The instances of a category differ in colour more than in shape.
const Nuisance kKindNuisance{&DescribedView::category,
                             Knob("kal", 0.2F),
                             1,
                             Knob("krho", 0.07F),
                             {1, Knob("kwp", 0.6F), Knob("kwc", 0.15F), Knob("kwo", 0.6F)}};

Matrix DisturbanceCovariance(const Matrix& descriptions, const std::vector<DescribedView>& views) {
  int count = 0;
  for (const DescribedView& view : views) count += view.copies;
  Matrix changes(count, descriptions.cols());
  int at = 0;
  for (const DescribedView& view : views) {
    changes.middleRows(at, view.copies) =
        descriptions.middleRows(view.row + 1, view.copies).rowwise() - descriptions.row(view.row);
    at += view.copies;
  }
  Matrix covariance = Scatter(changes);
  covariance /= std::max(count, 1);
  return covariance;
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

Cholesky Whitener(const Nuisance& nuisance, const Describer& describer, const Matrix& disturbance,
                  Matrix within) {
  within = nuisance.group_weight * within + nuisance.disturbance_weight * disturbance;
  const float ridge = nuisance.ridge * within.diagonal().mean();
  int at = 0;
  for (const Codebook& codebook : describer.codebooks()) {
    const float emphasis = nuisance.emphasis[static_cast<int>(codebook.parts().attribute)];
    within.diagonal().segment(at, codebook.size()).array() += ridge / (emphasis * emphasis);
    at += codebook.size();
  }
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

// Quantises the axes, and sets the offsets so that `mean` has no identity or kind.
Embedder Assemble(const Matrix& identity, const Matrix& kind, const Vector& damage,
                  const Vector& mean, float mean_damage) {
  Matrix axes(Embedder::kOutputs, mean.size());
  axes << PadRows(identity, kIdentitySize), PadRows(kind, kKindSize), damage;
  QuantisedMatrix quantised(axes);
  Vector offsets = -quantised.Dots(mean);
  offsets[Embedder::kOutputs - 1] += mean_damage;
  return {std::move(quantised), std::move(offsets)};
}

struct DamageProbe {
  Vector axis;
  // The prediction at the mean of the clean views.
  float at_mean = 0;
};

// Ridge regression, in its dual form, on some views (target 0) and one copy of each.
DamageProbe FitDamage(const Matrix& descriptions, const std::vector<DescribedView>& views,
                      const Matrix& identity_axes, const Vector& mean, Random random) {
  constexpr int kMaxPairs = 1152;
  constexpr float kRidge = 2;
  std::vector<int> rows;
  for (const int index : random.Sample(kMaxPairs, views.size())) {
    const DescribedView& view = views[index];
    rows.insert(rows.end(), {view.row, view.row + 1 + random.Below(view.copies)});
  }
  Matrix samples = descriptions(rows, Eigen::all).rowwise() - mean;
  const Matrix identities = MultiplyTransposed(samples, identity_axes).rowwise().normalized();
  Vector targets = Vector::Zero(samples.rows());
  for (int copy = 1; copy < targets.size(); copy += 2) {
    targets[copy] =
        std::sqrt(std::max(0.F, 1 - identities.row(copy).dot(identities.row(copy - 1))));
  }

  const Vector centre = MeanRow(samples);
  samples.rowwise() -= centre;
  Matrix gram = Scatter(samples.transpose());
  gram.diagonal().array() += kRidge;
  const Vector axis =
      Multiply(Cholesky(std::move(gram)).Solve(targets.array() - targets.mean()), samples);
  return {axis, targets.mean() - axis.dot(centre)};
}

}  // namespace

Embedder FitDiscriminantEmbedder(const Describer& describer, const Matrix& descriptions,
                                 const std::vector<DescribedView>& views, const Random& random) {
  const CentredViews sample = SampleViews(descriptions, views, random.Fork(0));
  const Matrix disturbance = DisturbanceCovariance(descriptions, views);
  const auto axes = [&](const Nuisance& nuisance, int count) {
    const Cholesky whitener = Whitener(nuisance, describer, disturbance,
                                       WithinGroupCovariance(descriptions, views, nuisance.group));
    return whitener.UnwhitenAxes(
        PrincipalAxes(whitener.Whiten(sample.rows), count, random.Fork(1)).vectors);
  };
  const Matrix identity = axes(kIdentityNuisance, kIdentitySize);
  const DamageProbe damage = FitDamage(descriptions, views, identity, sample.mean, random.Fork(2));
  return Assemble(identity, axes(kKindNuisance, kKindSize), damage.axis, sample.mean,
                  damage.at_mean);
}

Embedder FitPrincipalEmbedder(const Matrix& descriptions, const std::vector<DescribedView>& views,
                              const Random& random) {
  const CentredViews sample = SampleViews(descriptions, views, random.Fork(0));
  const auto [values, vectors] = PrincipalAxes(sample.rows, kIdentitySize, random.Fork(1));
  // Half way to white: SGD then reaches the weak axes, on which instances differ.
  const Matrix axes = values.array().pow(-0.25F).matrix().asDiagonal() * vectors;
  return Assemble(axes, axes.topRows(std::min<int>(kKindSize, axes.rows())),
                  Vector::Zero(axes.cols()), sample.mean, 0);
}

}  // namespace whatsit
