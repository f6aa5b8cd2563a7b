#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <array>
#include <cmath>

#include "core/math/decompositions.h"
#include "core/math/logistic.h"
#include "core/math/products.h"
#include "tests/support/matrices.h"

namespace whatsit {
namespace {

// By Gram and Schmidt.
Doubles OrthonormalRows(int rows, int cols, Random& random) {
  Doubles basis = Widen(NormalMatrix(rows, cols, random));
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < i; ++j) basis.row(i) -= basis.row(i).dot(basis.row(j)) * basis.row(j);
    basis.row(i).normalize();
  }
  return basis;
}

TEST(Products, AreThePlainSumsAcrossTilesAndOnBlocks) {
  Random random(1);
  using Shape = std::array<int, 3>;
  for (const auto [m, k, n] :
       {Shape{1, 1, 1}, {1, 9, 5}, {5, 9, 1}, {5, 1, 3}, {401, 13, 775}, {3, 0, 2}, {0, 4, 2}}) {
    const Matrix wider = NormalMatrix(m + 1, k + 2, random);
    const MatrixView a = wider.block(0, 1, m, k);
    const Matrix b = NormalMatrix(k, n, random);
    const Doubles expected = PlainProduct(Widen(a), Widen(b));
    EXPECT_LT(LargestError(Multiply(a, b), expected), 1e-5) << m;
    EXPECT_LT(LargestError(MultiplyTransposed(a, Matrix(b.transpose())), expected), 1e-5) << m;
    EXPECT_LT(LargestError(TransposedMultiply(Matrix(a.transpose()), b), expected), 1e-5) << m;
    EXPECT_LT(LargestError(Scatter(b), PlainProduct(Widen(b).transpose(), Widen(b))), 2e-5) << m;
  }
}

TEST(Products, DoNotDependOnTheNumberOfThreads) {
  Random random(2);
  const Matrix a = NormalMatrix(300, 800, random);
  const auto on = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return Scatter(a); });
  };
  EXPECT_TRUE(on(1) == on(2));
}

TEST(MeanRow, AveragesEachColumn) {
  EXPECT_EQ(LargestError(MeanRow(Matrix{{1, 2}, {3, 8}}), Doubles{{2, 5}}), 0);
}

TEST(Cholesky, SolvesAndWhitensAcrossBlocks) {
  Random random(3);
  for (const int size : {1, 7, 160, 341}) {
    const Matrix samples = NormalMatrix(2 * size + 3, size, random) / std::sqrt(size);
    const Doubles a = PlainProduct(Widen(samples).transpose(), Widen(samples));
    const Cholesky cholesky(a.cast<float>());

    const Matrix x = NormalMatrix(3, size, random);
    EXPECT_LT(LargestError(cholesky.Solve(PlainProduct(Widen(x), a).cast<float>()), Widen(x)),
              1e-4);

    const Matrix white = cholesky.Whiten(samples);
    EXPECT_LT(LargestError(Scatter(white), Doubles::Identity(size, size)), 1e-4);
    EXPECT_LT(LargestError(MultiplyTransposed(cholesky.UnwhitenAxes(x), samples),
                           PlainProduct(Widen(x), Widen(white).transpose())),
              1e-4);
  }
}

// Samples with known axes, along which they spread by 1, 0.85, 0.85^2 and so on.
struct PlantedAxes {
  PlantedAxes(int rows, int cols, int rank, Random random)
      : axes(OrthonormalRows(rank, cols, random)) {
    Doubles mixes = OrthonormalRows(rank, rows, random);
    for (int i = 0; i < rank; ++i) mixes.row(i) *= std::pow(0.85, i);
    samples = PlainProduct(mixes.transpose(), axes).cast<float>();
  }

  void ExpectFoundIn(const Eigenpairs& pairs, int count) const {
    ASSERT_EQ(pairs.values.size(), count);
    ASSERT_EQ(pairs.vectors.rows(), count);
    for (int i = 0; i < count; ++i) {
      EXPECT_NEAR(pairs.values[i] / std::pow(0.85, 2 * i), 1, 1e-3) << i;
      EXPECT_NEAR(std::abs(Widen(pairs.vectors).row(i).dot(axes.row(i))), 1, 1e-3) << i;
    }
  }

  Doubles axes;
  Matrix samples;
};

TEST(SymmetricEigenpairs, FindsPlantedPairsLargestFirst) {
  const PlantedAxes planted(20, 9, 9, Random(4));
  planted.ExpectFoundIn(SymmetricEigenpairs(Scatter(planted.samples)), 9);
}

// Narrow, short and large samples each take a path of their own.
constexpr std::array<std::array<int, 2>, 3> kShapes = {{{200, 45}, {45, 200}, {210, 190}}};

TEST(PrincipalAxes, FindsPlantedAxes) {
  for (const auto [rows, cols] : kShapes) {
    const PlantedAxes planted(rows, cols, 45, Random(5));
    planted.ExpectFoundIn(PrincipalAxes(planted.samples, 8, Random(6)), 8);
  }
}

TEST(PrincipalAxes, ReturnsNoMoreAxesThanTheSamplesSpan) {
  for (const auto [rows, cols] : kShapes) {
    for (const int rank : {0, 3}) {
      const PlantedAxes planted(rows, cols, rank, Random(7));
      planted.ExpectFoundIn(PrincipalAxes(planted.samples, 8, Random(8)), rank);
    }
  }
}

// Of the objective that logistic.h states. It is convex, so its minimum is where this is zero.
double GradientLength(const Matrix& rows, const Vector& targets, const Vector& weights, float ridge,
                      const Vector& coefficients) {
  Doubles gradient = ridge * Widen(coefficients);
  for (int i = 0; i < rows.rows(); ++i) {
    const double p = 1 / (1 + std::exp(-double{rows.row(i).dot(coefficients)}));
    gradient += weights[i] * (p - targets[i]) * Widen(rows.row(i));
  }
  return gradient.norm();
}

TEST(FitLogistic, RecoversTheCoefficientsThatMadeTheData) {
  Random random(9);
  const Matrix rows = NormalMatrix(20'000, 3, random);
  const Vector truth{{2, -1, 0.25F}};
  Vector targets(rows.rows());
  for (int i = 0; i < rows.rows(); ++i) {
    targets[i] = random.Chance(1 / (1 + std::exp(-rows.row(i).dot(truth))));
  }
  EXPECT_LT(
      LargestError(FitLogistic(rows, targets, Vector::Ones(rows.rows()), 1e-3F), Widen(truth)),
      0.08);
}

TEST(FitLogistic, ReachesTheMinimumOfWeightedRowsThatCanBeSeparated) {
  Random random(10);
  for (const float spread : {0.1F, 1.F, 10.F}) {
    const Matrix rows = spread * NormalMatrix(200, 4, random);
    const Vector targets = (rows.col(0).array() > rows.col(1).array()).cast<float>().transpose();
    const Vector weights = NormalMatrix(1, 200, random).cwiseAbs();
    const Vector coefficients = FitLogistic(rows, targets, weights, 0.01F);
    EXPECT_LT(GradientLength(rows, targets, weights, 0.01F, coefficients), 1e-3) << spread;
  }
}

}  // namespace
}  // namespace whatsit
