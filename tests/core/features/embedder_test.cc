#include <gtest/gtest.h>

#include "core/features/embedder_fit.h"
#include "tests/support/matrices.h"

namespace whatsit {
namespace {

// Only its layout matters to an embedder.
Describer SmallDescriber(Random& random) {
  return Describer(
      {Codebook({.axes = Matrix::Zero(144, 16), .words = NormalMatrix(32, 16, random)})});
}

// Made-up descriptions: a category's direction, plus an instance's, plus a little for each view.
class Embedders : public testing::Test {
 protected:
  static constexpr int kInstances = 24;
  static constexpr int kViews = 6;

  Vector Direction() { return NormalMatrix(1, describer.size(), random).normalized(); }

  Vector ViewOf(int instance) {
    return (categories.row(instance / 4) + instances.row(instance) / 2) /
               std::sqrt(describer.size()) +
           0.1F * Direction();
  }

  // Gives each view two copies, which differ from it by `disturbance()`.
  template <typename Disturbance>
  void Describe(const Disturbance& disturbance) {
    for (int row = 0; row < descriptions.rows(); row += 3) {
      const int instance = row / 3 / kViews;
      views.push_back({.row = row, .copies = 2, .instance = instance, .category = instance / 4});
      descriptions.row(row) = ViewOf(instance);
      for (const int copy : {1, 2})
        descriptions.row(row + copy) = descriptions.row(row) + disturbance();
    }
  }

  Embedder Discriminant() const {
    return FitDiscriminantEmbedder(describer, descriptions, views, 24, Random(2));
  }

  Random random{1};
  const Describer describer = SmallDescriber(random);
  const Matrix categories = NormalMatrix(kInstances / 4, describer.size(), random);
  const Matrix instances = NormalMatrix(kInstances, describer.size(), random);
  Matrix descriptions = Matrix(3 * kInstances * kViews, describer.size());
  std::vector<DescribedView> views;
};

TEST_F(Embedders, OnlyTheDiscriminantOneIgnoresWhatTheCopiesVaryIn) {
  // Instances differ along it too, so principal axes keep it.
  const Vector nuisance = (instances.row(0) - instances.row(9)).normalized();
  Describe([&]() -> Vector { return random.Normal() * nuisance; });
  const Embedder discriminant = Discriminant();
  const Embedder principal = FitPrincipalEmbedder(descriptions, views, Random(2));
  for (int instance = 1; instance < 9; ++instance) {
    const Vector view = ViewOf(instance);
    const auto kept = [&](const Embedder& embedder, Vector Embedding::* part) {
      return (embedder.Embed(view).*part).dot(embedder.Embed(view + 1.5F * nuisance).*part);
    };
    EXPECT_GT(kept(discriminant, &Embedding::identity), 0.98);
    EXPECT_GT(kept(discriminant, &Embedding::kind), 0.95);
    EXPECT_LT(kept(principal, &Embedding::identity), 0.7);
  }
}

TEST_F(Embedders, IdentityTellsSiblingsApartAndKindDrawsThemTogether) {
  Describe([&]() -> Vector { return 0.1F * Direction(); });
  const Embedder embedder = Discriminant();
  for (int instance = 0; instance < kInstances; ++instance) {
    const Embedding seen = embedder.Embed(ViewOf(instance));
    const Embedding again = embedder.Embed(ViewOf(instance));
    const Embedding sibling = embedder.Embed(ViewOf(instance ^ 1));
    const Embedding other = embedder.Embed(ViewOf((instance + 4) % kInstances));
    EXPECT_NEAR(seen.identity.norm(), 1, 1e-5);
    EXPECT_GT(seen.identity.dot(again.identity), seen.identity.dot(sibling.identity) + 0.1);
    EXPECT_GT(seen.kind.dot(sibling.kind), 0.93);
    EXPECT_LT(seen.kind.dot(other.kind), 0.3);
  }
}

TEST_F(Embedders, DamageRisesWithTheDisturbanceThatMovesIdentity) {
  const Vector clutter = Direction();
  const auto disturbance = [&](float strength) -> Vector {
    return strength * (clutter + Direction());
  };
  Describe([&] { return disturbance(random.Uniform(0, 1)); });
  const Embedder embedder = Discriminant();
  for (int instance = 0; instance < kInstances; ++instance) {
    const Vector view = ViewOf(instance);
    EXPECT_LT(embedder.Embed(view).damage, 0.1);
    EXPECT_GT(embedder.Embed(view + disturbance(0.8F)).damage, embedder.Embed(view).damage + 0.12);
  }
}

}  // namespace
}  // namespace whatsit
