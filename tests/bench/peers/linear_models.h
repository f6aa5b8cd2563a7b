#pragma once

#include "tests/bench/catalogue.h"

// The linear peers of Lai et al. 2011, section 3.2. `cost` is an SVM's C, and 1 / cost a ridge.

namespace whatsit::bench {

// LIBLINEAR's one-versus-all SVMs, a row of weights each. Labels run from 0, and none is left out.
Matrix OneVersusAllWeights(const Matrix& features, std::vector<double> labels, double cost);

// Such SVMs for categories and, apart from them, for instances. No angle.
Classifier OneVersusAll(const Catalogue& taught, double cost);

// The Object-Pose Tree's nodes, with each set of siblings trained by itself as one of LIBLINEAR's
// multi-class SVMs (Crammer and Singer 2001).
Classifier IndependentTree(const Catalogue& taught, double cost);

// The Object-Pose Tree, trained jointly by the core's Pegasos, with lambda = 1 / (cost views).
Classifier JointTree(const Catalogue& taught, double cost);

// A ridge regression for each instance. It predicts the angle's cosine and sine, since the angle
// itself jumps at 360 degrees.
PoseReader RidgePose(const Catalogue& taught, double cost);

}  // namespace whatsit::bench
