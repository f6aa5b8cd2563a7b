#include "core/model/fit.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/model/advisor.h"
#include "core/model/eigenspace_model.h"
#include "core/model/tree_fit.h"

namespace whatsit {
namespace {

// Outside these a step of 1 / lambda overflows a float, or moves nothing.
constexpr double kMinLambda = 1e-12;
constexpr double kMaxLambda = 1e3;
// Two hundred times the paper's.
constexpr int kMaxIterations = 10'000'000;

}  // namespace

absl::Status CheckFitOptions(const FitOptions& options) {
  if (options.method == Method::kEigenspace &&
      (options.lambda || options.iterations || options.greedy)) {
    return absl::InvalidArgumentError(
        "lambda, iterations and greedy concern the tree, which the eigenspace method does not "
        "have; leave them out");
  }
  if (options.lambda && (std::isnan(*options.lambda) || *options.lambda < kMinLambda ||
                         *options.lambda > kMaxLambda)) {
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
  RETURN_IF_ERROR(CheckTrainingSet(set));
  const auto fit = options.method == Method::kEigenspace ? FitEigenspaceModel : FitTreeModel;
  ASSIGN_OR_RETURN(FittedModel fitted, fit(set, options, observer));
  for (const TrainingObject& object : set) AdviseOnViews(object, fitted.advice);
  return fitted;
}

}  // namespace whatsit
