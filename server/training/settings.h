#pragma once

#include "absl/status/statusor.h"
#include "core/model/fit.h"
#include "whatsit/v1/training.pb.h"

namespace whatsit::server {

// The request with its default method spelt out, so that requests which mean the same compare
// equal. InvalidArgument, naming the setting, if FitModel would refuse it.
absl::StatusOr<v1::TrainRequest> CheckTrainRequest(v1::TrainRequest request);

FitOptions ToFitOptions(const v1::TrainingSettings& settings);

// Whether a training with either can start from a model of the other.
bool AreOfOneLine(const v1::TrainingSettings& a, const v1::TrainingSettings& b);

}  // namespace whatsit::server
