#pragma once

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cpp/client.h"

namespace whatsit::cli {

// A client of the user's server, with the user's credentials. Fails if their files are unusable.
absl::StatusOr<client::Client> Connect(const Context& context);

}  // namespace whatsit::cli
