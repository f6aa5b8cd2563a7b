#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace whatsit::backbone {

struct Tensor {
  std::vector<int64_t> shape;
  // The last index changes fastest.
  std::vector<float> values;
};

// Such as "[1, 3, 224, 224]".
inline std::string ShapeText(const std::vector<int64_t>& shape) {
  return absl::StrCat("[", absl::StrJoin(shape, ", "), "]");
}

}  // namespace whatsit::backbone
