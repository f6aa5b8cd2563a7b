#pragma once

#include <vector>

#include "server/admission/gate.h"
#include "server/console/service_link.h"

namespace whatsit::server {

// Upright JPEGs for the page: /console/Thumbnail of a stored view, and /console/Preview of a file.
// The server's own decoders make them, so that a box drawn on one means the same to the service,
// and formats that browsers lack are shown too. Both arguments outlive the routes.
std::vector<Route> PictureRoutes(ServiceLink* service, Gate* decoding);

}  // namespace whatsit::server
