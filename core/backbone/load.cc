#include "core/backbone/load.h"

#include <algorithm>
#include <utility>

#include "core/backbone/description.h"
#include "core/backbone/input.h"
#include "core/backbone/network.h"
#include "core/backbone/pooling.h"
#include "core/base/status.h"
#include "core/model/chunk.h"

namespace whatsit {
namespace {

using backbone::Description;
using backbone::Network;

absl::StatusOr<Vector> EmbedWith(const Network& network, const Description& description,
                                 const Cutout& cutout) {
  const Crop crop = backbone::FitToSquare(cutout, description);
  ASSIGN_OR_RETURN(const backbone::Tensor output,
                   network(backbone::ToInput(crop.rgb, description)));
  ASSIGN_OR_RETURN(Vector vector, backbone::Pool(output, crop.coverage, description));
  if (!vector.allFinite()) return absl::InternalError("the network's output is not finite");
  return vector;
}

class OnnxBackbone : public Backbone {
 public:
  OnnxBackbone(Network network, Description description, std::string checksum, int size)
      : network_(std::move(network)),
        description_(std::move(description)),
        checksum_(std::move(checksum)),
        size_(size) {}

  const std::string& checksum() const override { return checksum_; }
  int size() const override { return size_; }

  absl::StatusOr<Vector> Embed(const Cutout& cutout) const override {
    absl::StatusOr<Vector> vector = EmbedWith(network_, description_, cutout);
    // By now a failure is not the fault of the caller's picture.
    if (!vector.ok()) return absl::InternalError(vector.status().message());
    if (vector->size() != size_) return absl::InternalError("the network's output changed size");
    return vector;
  }

 private:
  Network network_;
  Description description_;
  std::string checksum_;
  int size_;
};

// Weights in a file beside the network would escape the checksum.
absl::Status CheckIsWhole(const std::string& onnx) {
  backbone::OnnxOutline outline;
  if (!outline.ParseFromString(onnx) || !outline.has_graph()) {
    return absl::InvalidArgumentError("this is not an ONNX model, or it is cut short");
  }
  const auto is_outside = [](const auto& tensor) { return tensor.data_location() != 0; };
  if (std::ranges::any_of(outline.graph().initializer(), is_outside)) {
    return absl::InvalidArgumentError(
        "its weights are in another file; save the model without external data");
  }
  return absl::OkStatus();
}

absl::StatusOr<int> SizeOfVectors(const Network& network, const Description& description) {
  const Cutout trial{.rgb = cv::Mat3b(32, 32, cv::Vec3b(200, 120, 40)), .box = {0, 0, 32, 32}};
  const absl::StatusOr<Vector> vector = EmbedWith(network, description, trial);
  if (vector.ok()) return vector->size();
  return absl::InvalidArgumentError(absl::StrCat(kBackboneDescriptionFile, " does not suit ",
                                                 kBackboneNetworkFile, ": ",
                                                 vector.status().message()));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Backbone>> LoadBackbone(const BackboneFiles& files,
                                                             const std::string& provider) {
  absl::StatusOr<Description> description = backbone::ParseDescription(files.description);
  RETURN_IF_ERROR(WithContext(description.status(), kBackboneDescriptionFile));
  RETURN_IF_ERROR(WithContext(CheckIsWhole(files.network), kBackboneNetworkFile));
  ASSIGN_OR_RETURN(Network network,
                   backbone::LoadNetwork(files.network, description->output(), provider));
  ASSIGN_OR_RETURN(const int size, SizeOfVectors(network, *description));
  std::string checksum = Checksum(Checksum(files.network) + description->SerializeAsString());
  return std::make_shared<const OnnxBackbone>(std::move(network), *std::move(description),
                                              std::move(checksum), size);
}

}  // namespace whatsit
