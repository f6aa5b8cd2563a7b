#pragma once

#include "absl/status/statusor.h"
#include "core/model/fit.h"
#include "whatsit/v1/models.pb.h"

namespace whatsit::server {

// The request with its default method spelt out, so that requests which mean the same compare
// equal. InvalidArgument, naming the setting, if FitModel would refuse it.
absl::StatusOr<v1::TrainRequest> CheckTrainRequest(v1::TrainRequest request);

FitOptions ToFitOptions(const v1::TrainingSettings& settings);

}  // namespace whatsit::server
