#pragma once

#include "absl/status/status.h"
#include "absl/strings/cord.h"

// A failure that a different command line would mend. It has an exit status of its own.

namespace whatsit::cli {

inline constexpr char kUsagePayload[] = "whatsit.cli/usage";

inline absl::Status UsageError(absl::string_view message) {
  absl::Status status = absl::InvalidArgumentError(message);
  status.SetPayload(kUsagePayload, absl::Cord());
  return status;
}

inline bool IsUsageError(const absl::Status& status) {
  return status.GetPayload(kUsagePayload).has_value();
}

}  // namespace whatsit::cli
