#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "core/backbone/backbone.pb.h"

namespace whatsit::backbone {

// InvalidArgument, naming the key at fault.
absl::StatusOr<Description> ParseDescription(const std::string& json);

}  // namespace whatsit::backbone
