#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/model/advice.h"
#include "core/model/model.h"
#include "core/model/training_set.h"

namespace whatsit {

class Backbone;

enum class Method {
  kTree,        // Both papers joined: the tree finds the object, and its manifold the angle.
  kLai,         // Lai, Bo, Ren and Fox 2011, as published.
  kEigenspace,  // Nayar, Nene and Murase 1996, as published.
};

struct FitOptions {
  Method method = Method::kTree;
  uint64_t seed = 0;
  // Learned features for the pictures that leave Method::kTree unsure. The model keeps a share of
  // it. The two papers' methods ignore it.
  std::shared_ptr<const Backbone> backbone;
  // The rest concerns the tree, and is refused for the eigenspace method.
  // The weight of the regulariser in Lai's Eq. 9. Absent: chosen from the size of the set.
  std::optional<double> lambda;
  // The number of SGD steps. Absent: until the objective stops falling.
  std::optional<int> iterations;
  // Search the tree by the paper's greedy rule, as kLai always does.
  bool greedy = false;
};

struct FitProgress {
  // A method, or an update, skips those that it does not need.
  enum class Phase { kCodebooks, kProjection, kFeatures, kTree, kManifolds, kCalibration };

  Phase phase = Phase::kCodebooks;
  // An estimate of how much of the whole training is done, from 0 to 1. It never falls.
  double fraction = 0;
  // The SGD step and the value of Lai's Eq. 9, once the tree is being trained.
  int iteration = 0;
  std::optional<double> objective;
  // Instance accuracy on pictures that the training has not learned from.
  std::optional<double> validation_accuracy;
};

// Called on the thread that called FitModel, several times a second. Return false to cancel.
using FitObserver = std::function<bool(const FitProgress&)>;

struct FittedModel {
  std::shared_ptr<const Model> model;
  // The last iteration, objective and validation accuracy.
  FitProgress summary;
  // Confusions first, the worst first. The eigenspace method finds none.
  std::vector<Advice> advice;
};

// InvalidArgument, naming the option, if FitModel would refuse these.
absl::Status CheckFitOptions(const FitOptions& options);

// Trains a model from nothing, on the threads of the caller's oneTBB arena. The same set and
// options give the same model, whatever the number of threads. InvalidArgument for an empty set or
// bad options; Cancelled if the observer asked for it; otherwise the failure of a view's `load`.
absl::StatusOr<FittedModel> FitModel(const TrainingSet& set, const FitOptions& options,
                                     const FitObserver& observer = {});

}  // namespace whatsit
