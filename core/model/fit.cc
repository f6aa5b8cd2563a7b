#include "core/model/fit.h"

#include <cmath>
#include <set>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/model/eigenspace_model.h"
#include "core/model/tree_fit.h"

namespace whatsit {
namespace {

// Outside these a step of 1 / lambda overflows a float, or moves nothing.
constexpr double kMinLambda = 1e-12;
constexpr double kMaxLambda = 1e3;
// Two hundred times the paper's.
constexpr int kMaxIterations = 10'000'000;

bool IsValid(const Viewpoint& viewpoint) {
  const float angle = viewpoint.angle_degrees.value_or(0);
  return angle >= 0 && angle < 360 && std::abs(viewpoint.elevation_degrees.value_or(0)) <= 90;
}

absl::Status CheckSet(const TrainingSet& set) {
  if (set.empty()) return absl::InvalidArgumentError("there are no objects to learn");
  std::set<std::string> ids;
  for (const TrainingObject& object : set) {
    const auto refuse = [&](const char* cause) {
      return absl::InvalidArgumentError(absl::StrFormat("object \"%s\" %s", object.id, cause));
    };
    if (!ids.insert(object.id).second) return refuse("is in the set twice");
    if (object.views.empty()) return refuse("has no views");
    for (const TrainingView& view : object.views) {
      if (!view.load) return refuse("has a view that cannot be loaded");
      if (!IsValid(view.viewpoint))
        return refuse("has an angle outside [0, 360) or an elevation outside [-90, 90]");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckFitOptions(const FitOptions& options) {
  if (options.method == Method::kEigenspace &&
      (options.lambda || options.iterations || options.greedy)) {
    return absl::InvalidArgumentError(
        "lambda, iterations and greedy concern the tree, which the eigenspace method does not "
        "have; leave them out");
  }
  if (options.lambda && !(*options.lambda >= kMinLambda && *options.lambda <= kMaxLambda)) {
    return absl::InvalidArgumentError(absl::StrFormat("lambda is %g; it must be from %g to %g",
                                                      *options.lambda, kMinLambda, kMaxLambda));
  }
  if (options.iterations && (*options.iterations < 1 || *options.iterations > kMaxIterations)) {
    return absl::InvalidArgumentError(absl::StrFormat("iterations is %d; it must be from 1 to %d",
                                                      *options.iterations, kMaxIterations));
  }
  return absl::OkStatus();
}

absl::StatusOr<FittedModel> FitModel(const TrainingSet& set, const FitOptions& options,
                                     const FitObserver& observer) {
  RETURN_IF_ERROR(CheckFitOptions(options));
  RETURN_IF_ERROR(CheckSet(set));
  return options.method == Method::kEigenspace ? FitEigenspaceModel(set, options, observer)
                                               : FitTreeModel(set, options, observer);
}

}  // namespace whatsit
