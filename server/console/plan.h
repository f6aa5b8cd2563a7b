#pragma once

#include "absl/status/statusor.h"
#include "server/http/route.h"

namespace whatsit::server {

// Says which views the files that were dropped on the page amount to, as `whatsit add` would read
// them. It is given their paths and the text files alone, and touches nothing on the server.
// docs/console.md has the form of both bodies.
absl::StatusOr<HttpReply> PlanUpload(const HttpRequest& request);

}  // namespace whatsit::server
