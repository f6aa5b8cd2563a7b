#include "core/math/kernels.h"

#include <cmath>
#include <vector>

#include "core/math/products.h"
#include "core/math/quantised_matrix.h"
#include "tests/support/matrices.h"
#include "tests/support/status_matchers.h"
#include "tests/support/vector_targets.h"

namespace whatsit {
namespace {

using kernels::kPadding;

using Kernels = OnEveryVectorTarget;
WHATSIT_ON_EVERY_VECTOR_TARGET(Kernels);

TEST_P(Kernels, MultiplySmallFillsExactlyItsBlockForEveryShapeOfTile) {
  Random random(1);
  for (int m = 1; m <= 13; ++m) {
    for (int n = kPadding; n <= 7 * kPadding; n += kPadding) {
      const int k = 1 + random.Below(40);
      const Matrix a = NormalMatrix(m, k + 1, random);
      const Matrix b = NormalMatrix(k, n + 3, random);
      Matrix c = NormalMatrix(m + 1, n + 5, random);
      Doubles expected = Widen(c);
      expected.block(0, 1, m, n) = PlainProduct(Widen(a.rightCols(k)), Widen(b.rightCols(n)));
      kernels::MultiplySmall({&a(0, 1), k + 1}, {&b(0, 3), n + 3}, {&c(0, 1), n + 5}, m, k, n);
      ASSERT_LT(LargestError(c, expected), 2e-5) << m << " x " << k << " x " << n;
      ASSERT_LT(
          LargestError(MultiplySmall(a.rightCols(k), b.rightCols(n)), expected.block(0, 1, m, n)),
          2e-5);
    }
  }
}

TEST_P(Kernels, DotsOfFloatsAndOfBytesAreThePlainSums) {
  Random random(2);
  for (const int rows : {1, 2, 3, 7, 8, 15, 17}) {
    for (const int cols : {1, 3, 15, 16, 17, 63, 321}) {
      std::vector<int8_t> bytes(rows * cols);
      Matrix floats(rows, cols);
      for (int i = 0; i < rows * cols; ++i) {
        floats.data()[i] = random.Below(256) - 128;
        bytes[i] = static_cast<int8_t>(floats.data()[i]);
      }
      const Vector x = NormalMatrix(1, cols, random) / 128;
      const Doubles expected = PlainProduct(Widen(x), Widen(floats).transpose());
      Vector dots(rows);
      kernels::Dots(floats.data(), rows, cols, x.data(), dots.data());
      ASSERT_LT(LargestError(dots, expected), 5e-5) << rows << " x " << cols;
      dots.setZero();
      kernels::Dots(bytes.data(), rows, cols, x.data(), dots.data());
      ASSERT_LT(LargestError(dots, expected), 5e-5) << rows << " x " << cols;
    }
  }
}

TEST_P(Kernels, AddScaledStopsAtItsCount) {
  Random random(3);
  for (int count = 0; count < 50; ++count) {
    const Vector x = NormalMatrix(1, 60, random);
    Vector y = NormalMatrix(1, 60, random);
    Doubles expected = Widen(y);
    for (int i = 1; i <= count; ++i) expected(i) -= 0.75 * x[i];
    kernels::AddScaled(&x[1], -0.75F, count, &y[1]);
    ASSERT_LT(LargestError(y, expected), 1e-6) << count;
  }
}

TEST_P(Kernels, LookUpRowsWeighsRowsOfTheTable) {
  Random random(4);
  const Matrix table = NormalMatrix(256, kPadding, random);
  const std::vector<uint8_t> indices = {0, 255, 128, 7, 7};
  const Vector weights = NormalMatrix(1, 5, random);
  Doubles expected(5, kPadding);
  for (int r = 0; r < 5; ++r) expected.row(r) = weights[r] * Widen(table.row(indices[r]));
  Matrix out(5, kPadding);
  kernels::LookUpRows(table.data(), indices.data(), weights.data(), 5, out.data());
  EXPECT_LT(LargestError(out, expected), 1e-6);
}

TEST_P(Kernels, Exp2IsWithinItsStatedErrorAndFlushesTinyResults) {
  Vector x = Vector::LinSpaced(500 * kPadding, -70, 20);
  x[0] = -1e9F;
  Vector powers = x;
  kernels::Exp2(powers.data(), powers.size());
  for (int i = 0; i < x.size(); ++i) {
    const double expected = x[i] > -60 ? std::exp2(double{x[i]}) : 0;
    ASSERT_NEAR(powers[i], expected, 1e-5 * expected) << x[i];
  }
}

TEST_P(Kernels, SignedRootKeepsTheSign) {
  Random random(5);
  Vector x = NormalMatrix(1, 3 * kPadding, random);
  x[0] = 0;
  const Doubles expected = Widen(x).unaryExpr(
      [](double value) { return value < 0 ? -std::sqrt(-value) : std::sqrt(value); });
  kernels::SignedRoot(x.data(), x.size());
  EXPECT_LT(LargestError(x, expected), 1e-6);
}

TEST_P(Kernels, QuantisedDotsAreThoseOfTheRoundedRows) {
  Random random(6);
  const QuantisedMatrix matrix(NormalMatrix(11, 37, random));
  const Vector x = NormalMatrix(1, 37, random);
  const Doubles expected = PlainProduct(Widen(x), Widen(matrix.ToMatrix()).transpose());
  EXPECT_LT(LargestError(matrix.Dots(x), expected), 1e-5);
  EXPECT_LT(LargestError(matrix.Dots(x, 3, 5), expected.middleCols(3, 5)), 1e-5);
  EXPECT_EQ(matrix.Dots(x, 11, 0).size(), 0);
}

TEST(QuantisedMatrix, RoundsEachRowToHalfAStepOfItsOwnScale) {
  Random random(7);
  Matrix matrix = NormalMatrix(4, 50, random);
  matrix.row(1) *= 1e-12F;
  matrix.row(2) *= 1e12F;
  matrix.row(3).setZero();
  const Matrix restored = QuantisedMatrix(matrix).ToMatrix();
  for (int row = 0; row < 4; ++row) {
    EXPECT_LE(LargestError(restored.row(row), Widen(matrix.row(row))),
              matrix.row(row).cwiseAbs().maxCoeff() / 253.9);
  }
}

TEST(QuantisedMatrix, IsRestoredFromConsistentPartsOnly) {
  ASSERT_OK_AND_ASSIGN(const QuantisedMatrix matrix,
                       QuantisedMatrix::FromParts(2, {1, -2, 3, 4}, {0.5F, 2}));
  EXPECT_EQ(LargestError(matrix.ToMatrix(), Doubles{{0.5, -1}, {6, 8}}), 0);
  const auto is_refused = FailsWith(absl::StatusCode::kDataLoss, "quantised");
  EXPECT_THAT(QuantisedMatrix::FromParts(2, {1, 2, 3}, {1, 1}), is_refused);
  EXPECT_THAT(QuantisedMatrix::FromParts(-1, {}, {}), is_refused);
  EXPECT_THAT(QuantisedMatrix::FromParts(1, {1}, {NAN}), is_refused);
}

}  // namespace
}  // namespace whatsit
