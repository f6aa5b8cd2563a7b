#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "core/features/backbone.h"

namespace whatsit {

// The two files of a backbone's folder. docs/backbone.md gives their format.
inline constexpr char kBackboneDescriptionFile[] = "backbone.json";
inline constexpr char kBackboneNetworkFile[] = "model.onnx";

// Their contents.
struct BackboneFiles {
  std::string description;
  std::string network;
};

// A backbone on ONNX Runtime, whose library is opened by the first call: a program that never calls
// this runs without it. That call changes the environment, so make it before starting threads. The
// network is tried on one picture, so that a mismatch shows here. The checksum covers the network
// and the meaning of the description, but not the provider.
//
// `provider` says where the network runs: "cpu", "cuda", "tensorrt" or "openvino".
//
// InvalidArgument if the files are damaged or disagree, or the provider's name is unknown.
// FailedPrecondition if the runtime or that provider is not available. Each message gives the cause
// and the next step.
absl::StatusOr<std::shared_ptr<const Backbone>> LoadBackbone(const BackboneFiles& files,
                                                             const std::string& provider = "cpu");

}  // namespace whatsit
