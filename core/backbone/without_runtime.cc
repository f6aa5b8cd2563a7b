// Takes the place of load.cc in a build that found no ONNX Runtime.

#include "core/backbone/load.h"

namespace whatsit {

absl::StatusOr<std::shared_ptr<const Backbone>> LoadBackbone(const BackboneFiles& /*files*/,
                                                             const std::string& /*provider*/) {
  return absl::FailedPreconditionError(
      "this program was built without ONNX Runtime, which a backbone needs; `./run backbone` "
      "installs it and builds again");
}

}  // namespace whatsit
