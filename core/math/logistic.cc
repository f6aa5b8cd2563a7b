#include "core/math/logistic.h"

#include "core/math/decompositions.h"
#include "core/math/products.h"

namespace whatsit {

Vector FitLogistic(const MatrixView& rows, const Vector& targets, const Vector& weights,
                   float ridge) {
  constexpr int kMaxSteps = 100;
  // Far from the minimum the quadratic model is poor, and a full step can overshoot.
  constexpr float kMaxStepLength = 2;
  Vector coefficients = Vector::Zero(rows.cols());
  for (int step = 0; step < kMaxSteps; ++step) {
    const Vector p = MultiplyTransposed(coefficients, rows).unaryExpr(&Sigmoid);
    const Vector curvature = weights.array() * p.array() * (1 - p.array());
    Matrix hessian = Scatter(curvature.cwiseSqrt().asDiagonal() * rows);
    hessian.diagonal().array() += ridge;
    const Vector gradient =
        Multiply(weights.cwiseProduct(p - targets), rows) + ridge * coefficients;
    const Vector change = Cholesky(std::move(hessian)).Solve(gradient);
    coefficients -= change / std::max(1.F, change.norm() / kMaxStepLength);
    if (change.norm() < 1e-4F) break;
  }
  return coefficients;
}

}  // namespace whatsit
