#pragma once

#include <vector>

#include "server/admission/gate.h"
#include "server/console/service_link.h"

namespace whatsit::server {

// The console's page, and all that it asks for. docs/console.md describes each route. Pictures that
// are decoded for display pass `decoding`. Both outlive the routes.
std::vector<Route> ConsoleRoutes(ServiceLink* service, Gate* decoding);

}  // namespace whatsit::server
