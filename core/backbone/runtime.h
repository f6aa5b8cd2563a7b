#pragma once

// The library is not linked but opened when it is first needed, so nothing may call it before main.
#define ORT_API_MANUAL_INIT
#include <onnxruntime_cxx_api.h>

#include <string>

#include "absl/status/statusor.h"

namespace whatsit::backbone {

// Opens the library that $WHATSIT_ONNX_RUNTIME names, or else the one that the build found. It
// stays open until the process ends. Nothing else in Ort:: may be used before this has succeeded.
absl::StatusOr<const Ort::Env*> OpenRuntime();

// Options for a session that starts no threads and computes on `provider`.
absl::StatusOr<Ort::SessionOptions> SessionOptionsFor(const std::string& provider);

}  // namespace whatsit::backbone
