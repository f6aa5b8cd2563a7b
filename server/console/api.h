#pragma once

#include <vector>

#include "server/console/service_link.h"

namespace whatsit::server {

// POST /v1/METHOD for the service's methods, in JSON, and POST /v1/RecognizeFile for the bytes of a
// picture. `service` outlives the routes.
std::vector<Route> ApiRoutes(ServiceLink* service);

}  // namespace whatsit::server
