#pragma once

#include <cmath>

#include "core/math/matrix.h"

namespace whatsit {

inline float Sigmoid(float log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Weighted logistic regression by Newton's method: the c that minimises
//
//   sum over i of weights[i] CrossEntropy(targets[i], Sigmoid(rows[i] . c))  +  ridge / 2 |c|^2.
//
// A positive `ridge` keeps c finite when the rows can be separated.
Vector FitLogistic(const MatrixView& rows, const Vector& targets, const Vector& weights,
                   float ridge);

}  // namespace whatsit
