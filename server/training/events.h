#pragma once

#include <chrono>
#include <span>

#include "core/model/archive.h"
#include "core/model/fit.h"
#include "whatsit/v1/training.pb.h"

// The events that a training reports, in the order in which they come.

namespace whatsit::server {

v1::TrainResponse QueuedEvent();
v1::TrainResponse FittingEvent(const FitProgress& progress, std::chrono::milliseconds elapsed);
v1::TrainResponse SavingEvent(const v1::Model& record);
v1::TrainResponse DoneEvent(const v1::Model& record, bool unchanged);

// Leaves out what concerns an object that has no name, because it has been deleted.
void AddAdvice(std::span<const Advice> advice, const ObjectNames& names, v1::TrainResponse& event);

}  // namespace whatsit::server
