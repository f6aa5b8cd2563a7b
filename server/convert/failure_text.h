#pragma once

#include <string>

#include "absl/status/status.h"

namespace whatsit::server {

// As much of a failure's message as any reply can carry: UTF-8, and short enough for a header.
std::string FailureText(const absl::Status& status);

}  // namespace whatsit::server
