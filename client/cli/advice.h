#pragma once

#include <string>

#include "whatsit/v1/training.pb.h"

namespace whatsit::cli {

// A line for each of the first few pieces of advice of each kind, and a count of the rest.
std::string AdviceText(const v1::TrainResponse& last);

}  // namespace whatsit::cli
