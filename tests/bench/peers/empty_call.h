#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"

namespace whatsit::bench {

// Makes the least that a gRPC call to `address` can be: a health check, whose request has no bytes.
// Calls share one connection.
std::function<absl::Status()> EmptyCall(const std::string& address);

}  // namespace whatsit::bench
