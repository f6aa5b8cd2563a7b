#pragma once

#include <string>

#include "absl/status/status.h"
#include "client/cpp/client.h"

namespace whatsit::client {

// The same status, with a failure of the connection to `address` put in words that help. Not part
// of the library's interface.
absl::Status Explain(const absl::Status& status, const std::string& address,
                     const ClientOptions& options);

}  // namespace whatsit::client
