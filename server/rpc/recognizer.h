#pragma once

#include "absl/functional/function_ref.h"
#include "core/image/frame.h"
#include "server/rpc/backend.h"
#include "whatsit/v1/recognition.pb.h"

namespace whatsit::server {

// Checks a request, waits for its turn, and decodes and answers it, all on the calling thread.
absl::Status Recognize(const Backend& backend, const v1::RecognizeRequest& request,
                       const Patience& patience, v1::RecognizeResponse& response);

// The same, but it leaves `response` alone unless the decoded frame is `wanted`.
absl::Status RecognizeIf(absl::FunctionRef<bool(const Frame&, const Snapshot&)> wanted,
                         const Backend& backend, const v1::RecognizeRequest& request,
                         const Patience& patience, v1::RecognizeResponse& response);

}  // namespace whatsit::server
