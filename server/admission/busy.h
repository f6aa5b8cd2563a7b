#pragma once

#include <string>

#include "absl/status/status.h"

namespace whatsit::server {

// A ResourceExhausted that is IsBusy, for a limit that no Allowance keeps.
absl::Status BusyError(const std::string& message);

}  // namespace whatsit::server
