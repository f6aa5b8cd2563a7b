#include "tests/support/tiny_backbone.h"

#include <google/protobuf/text_format.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "client/cli/sources/files.h"
#include "core/base/status.h"
#include "tests/support/tiny_onnx.pb.h"

namespace whatsit {
namespace {

// $0 is red's gain, $1 where it is stored, $2 the input's shape, and $3 and $4 the orders of axes
// into and out of channels first.
constexpr char kNetwork[] = R"(
  ir_version: 8 opset_import { version: 13 }
  graph {
    name: "tiny"
    input { name: "image" type { tensor_type { elem_type: 1 shape { $2 } } } }
    output { name: "vector" type { tensor_type { elem_type: 1 } } }
    output { name: "map" type { tensor_type { elem_type: 1 } } }
    output { name: "tokens" type { tensor_type { elem_type: 1 } } }
    initializer { name: "gains" dims: [3, 1, 1] data_type: 1 float_data: [$0, 1, 1]
                  data_location: $1 }
    initializer { name: "class" dims: [1, 1, 3] data_type: 1 float_data: [1, 2, 2] }
    initializer { name: "shape" dims: 3 data_type: 7 int64_data: [1, 3, 16] }
    node { op_type: "Transpose" input: "image" output: "planes"
           attribute { name: "perm" type: 7 ints: [$3] } }
    node { op_type: "Mul" input: ["planes", "gains"] output: "scaled" }
    node { op_type: "AveragePool" input: "scaled" output: "cells"
           attribute { name: "kernel_shape" type: 7 ints: [4, 4] }
           attribute { name: "strides" type: 7 ints: [4, 4] } }
    node { op_type: "Transpose" input: "cells" output: "map"
           attribute { name: "perm" type: 7 ints: [$4] } }
    node { op_type: "Flatten" input: "cells" output: "vector" }
    node { op_type: "Reshape" input: ["cells", "shape"] output: "columns" }
    node { op_type: "Transpose" input: "columns" output: "patches"
           attribute { name: "perm" type: 7 ints: [0, 2, 1] } }
    node { op_type: "Concat" input: ["class", "patches"] output: "tokens"
           attribute { name: "axis" type: 2 i: 1 } }
  })";

std::string Shape(std::initializer_list<int> sizes) {
  std::string text;
  for (const int size : sizes) absl::StrAppend(&text, "dim { dim_value: ", size, " } ");
  return text;
}

}  // namespace

BackboneFiles TinyBackbone(const TinyNetwork& network) {
  const bool last = network.channels_last;
  const std::string text =
      absl::Substitute(kNetwork, 1 + network.seed, network.external_weights ? 1 : 0,
                       last ? Shape({1, 16, 16, 3}) : Shape({1, 3, 16, 16}),
                       last ? "0, 3, 1, 2" : "0, 1, 2, 3", last ? "0, 2, 3, 1" : "0, 1, 2, 3");
  tiny_onnx::Model model;
  if (!google::protobuf::TextFormat::ParseFromString(text, &model)) std::abort();
  return {.description = absl::Substitute(
              R"({"version": 1, "side": 16, "mean": [0.5, 0.5, 0.5], "stddev": [0.5, 0.5, 0.5],
                  "layout": "$0"})",
              last ? "nhwc" : "nchw"),
          .network = model.SerializeAsString()};
}

absl::Status WriteTinyBackbone(const std::filesystem::path& folder, int seed) {
  const BackboneFiles files = TinyBackbone({.seed = seed});
  RETURN_IF_ERROR(cli::WriteFile(folder / kBackboneDescriptionFile, files.description));
  return cli::WriteFile(folder / kBackboneNetworkFile, files.network);
}

bool HasOnnxRuntime() { return WHATSIT_HAS_ONNX_RUNTIME; }

}  // namespace whatsit
