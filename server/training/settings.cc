#include "server/training/settings.h"

#include "core/base/status.h"

namespace whatsit::server {

absl::StatusOr<v1::TrainRequest> CheckTrainRequest(v1::TrainRequest request) {
  // A newer client's fields have no effect here, so a model's record must not claim them.
  request.DiscardUnknownFields();
  v1::TrainingSettings& settings = *request.mutable_settings();
  if (!v1::TrainingSettings::Method_IsValid(settings.method())) {
    return absl::InvalidArgumentError("the method must be TREE, LAI or EIGENSPACE");
  }
  if (settings.method() == v1::TrainingSettings::METHOD_UNSPECIFIED) {
    settings.set_method(v1::TrainingSettings::TREE);
  }
  RETURN_IF_ERROR(CheckFitOptions(ToFitOptions(settings)));
  return request;
}

FitOptions ToFitOptions(const v1::TrainingSettings& settings) {
  FitOptions options{.seed = settings.seed(), .greedy = settings.greedy()};
  if (settings.method() == v1::TrainingSettings::LAI) options.method = Method::kLai;
  if (settings.method() == v1::TrainingSettings::EIGENSPACE) options.method = Method::kEigenspace;
  if (settings.has_lambda()) options.lambda = settings.lambda();
  if (settings.has_iterations()) options.iterations = settings.iterations();
  return options;
}

bool AreOfOneLine(const v1::TrainingSettings& a, const v1::TrainingSettings& b) {
  return a.method() == b.method() && a.greedy() == b.greedy();
}

}  // namespace whatsit::server
