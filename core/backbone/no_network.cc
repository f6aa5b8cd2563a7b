// Takes the place of network.cc and runtime.cc in a build that found no ONNX Runtime.

#include "core/backbone/network.h"

namespace whatsit::backbone {

absl::StatusOr<Network> LoadNetwork(const std::string& /*onnx*/, const std::string& /*output*/,
                                    const std::string& /*provider*/) {
  return absl::FailedPreconditionError(
      "this program was built without ONNX Runtime, which a backbone needs; `./run backbone` "
      "installs it and builds again");
}

}  // namespace whatsit::backbone
