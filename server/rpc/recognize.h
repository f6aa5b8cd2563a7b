#pragma once

#include "server/registry/registry.h"
#include "whatsit/v1/recognition.pb.h"

namespace whatsit::server {

// Checks, decodes and answers a request, on the calling thread.
absl::Status Recognize(const v1::RecognizeRequest& request, const Snapshot& snapshot,
                       v1::RecognizeResponse& response);

}  // namespace whatsit::server
