#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "core/backbone/tensor.h"

namespace whatsit::backbone {

// Computes on the calling thread alone, and may be called from many at once.
using Network = std::function<absl::StatusOr<Tensor>(const Tensor& input)>;

// The network in `onnx`, from its only input to `output`; if that is empty, to its first output.
// Fails as LoadBackbone does.
absl::StatusOr<Network> LoadNetwork(const std::string& onnx, const std::string& output,
                                    const std::string& provider);

}  // namespace whatsit::backbone
