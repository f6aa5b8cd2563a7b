#pragma once

#include <memory>

#include "server/console/service_link.h"
#include "server/rpc/backend.h"
#include "server/rpc/doorkeeper.h"

namespace whatsit::server {

// Runs the service's handlers once more, in a gRPC server that has no port. Only this process can
// reach that, so it may believe what a call says of its sender. `doorkeeper` outlives the link.
absl::StatusOr<std::unique_ptr<ServiceLink>> StartLocalLink(const Backend& backend,
                                                            Doorkeeper* doorkeeper);

}  // namespace whatsit::server
