#include "core/math/decompositions.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <ranges>
#include <vector>

#include "core/math/products.h"

namespace whatsit {
namespace {

// Below this share of the largest, an eigenvalue of a product of floats is rounding error.
constexpr float kNegligible = 1e-6F;
// Of the Cholesky factor: only its diagonal blocks are left to portable code.
constexpr int kBlock = 160;

Eigenpairs Leading(const Eigenpairs& pairs, int count) {
  if (pairs.values.size() == 0) return pairs;
  const int rank = (pairs.values.array() > kNegligible * std::max(pairs.values[0], 0.F)).count();
  count = std::min(count, rank);
  return {pairs.values.head(count), pairs.vectors.topRows(count)};
}

// The eigenpairs of rows^T rows, from the smaller matrix rows rows^T.
Eigenpairs AxesOfFewRows(const MatrixView& rows, int count) {
  Eigenpairs pairs = Leading(SymmetricEigenpairs(MultiplyTransposed(rows, rows)), count);
  pairs.vectors =
      Multiply(pairs.values.cwiseSqrt().cwiseInverse().asDiagonal() * pairs.vectors, rows);
  return pairs;
}

Matrix Orthonormalise(const MatrixView& rows) { return AxesOfFewRows(rows, rows.rows()).vectors; }

// U^-1, for the Cholesky factor of a = U^T U.
Matrix InverseFactor(const MatrixView& a) {
  const Eigen::LLT<Eigen::MatrixXd, Eigen::Upper> cholesky(a.cast<double>());
  return cholesky.matrixU().solve(Eigen::MatrixXd::Identity(a.rows(), a.rows())).cast<float>();
}

}  // namespace

Eigenpairs SymmetricEigenpairs(const MatrixView& symmetric) {
  if (symmetric.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric.cast<double>().eval());
  return {solver.eigenvalues().reverse().transpose().cast<float>(),
          solver.eigenvectors().rowwise().reverse().transpose().cast<float>()};
}

Eigenpairs PrincipalAxes(const MatrixView& samples, int count, Random random) {
  constexpr int kRounds = 2;
  const int width = count + 16 + count / 8;
  if (samples.cols() <= 2 * width) return Leading(SymmetricEigenpairs(Scatter(samples)), count);
  if (samples.rows() <= 2 * width) return AxesOfFewRows(samples, count);

  // Each row of `mixes` combines the samples; the rounds turn them towards the leading axes.
  Matrix mixes(width, samples.rows());
  for (float& weight : mixes.reshaped<Eigen::RowMajor>()) weight = random.Uniform(-1, 1);
  for (int round = 0; round < kRounds; ++round) {
    mixes = Orthonormalise(MultiplyTransposed(Orthonormalise(Multiply(mixes, samples)), samples));
  }
  return AxesOfFewRows(Multiply(mixes, samples), count);
}

Cholesky::Cholesky(Matrix a) : upper_(std::move(a)) {
  const int size = upper_.rows();
  for (int at = 0; at < size; at += kBlock) {
    const int width = std::min(kBlock, size - at);
    auto panel = upper_.block(at, at, width, size - at);
    panel -=
        TransposedMultiply(upper_.block(0, at, at, width), upper_.topRightCorner(at, size - at));
    panel = TransposedMultiply(inverses_.emplace_back(InverseFactor(panel.leftCols(width))), panel);
  }
}

Matrix Cholesky::Whiten(Matrix rows) const {
  int at = 0;
  for (const Matrix& inverse : inverses_) {
    auto solved = rows.middleCols(at, inverse.cols());
    solved -= Multiply(rows.leftCols(at), upper_.block(0, at, at, inverse.cols()));
    solved = Multiply(solved, inverse);
    at += inverse.cols();
  }
  return rows;
}

Matrix Cholesky::UnwhitenAxes(Matrix rows) const {
  int done = 0;
  for (const Matrix& inverse : std::views::reverse(inverses_)) {
    const int width = inverse.cols();
    const int at = rows.cols() - done - width;
    auto solved = rows.middleCols(at, width);
    solved -= MultiplyTransposed(rows.rightCols(done), upper_.block(at, at + width, width, done));
    solved = MultiplyTransposed(solved, inverse);
    done += width;
  }
  return rows;
}

}  // namespace whatsit
