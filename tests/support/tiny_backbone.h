#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "core/backbone/load.h"

// A generated ONNX network that stands in for a pretrained one. It takes 16x16 pixels, multiplies
// red by 1 + seed, and averages each cell of a 4x4 grid. Its outputs, in order:
//
//   vector  [1, 48]        the map, flattened
//   map     [1, 3, 4, 4]   the cells' colours
//   tokens  [1, 17, 3]     the class token {1, 2, 2}, then the cells row by row

namespace whatsit {

struct TinyNetwork {
  int seed = 0;
  // The input and the map have their channels last.
  bool channels_last = false;
  // The file says that its weights are in another.
  bool external_weights = false;
};

// The description takes the first output, and levels from -1 to 1.
BackboneFiles TinyBackbone(const TinyNetwork& network = {});

// A folder for `whatsit-server --backbone`.
absl::Status WriteTinyBackbone(const std::filesystem::path& folder, int seed = 0);

// Whether this build found ONNX Runtime.
bool HasOnnxRuntime();

}  // namespace whatsit

#define SKIP_WITHOUT_ONNX_RUNTIME() \
  if (!::whatsit::HasOnnxRuntime()) GTEST_SKIP() << "needs ONNX Runtime: ./run backbone"
