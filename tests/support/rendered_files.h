#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/status/status.h"

namespace whatsit {

// Every instance of every category, from every angle at every elevation.
struct RenderedSet {
  uint64_t seed = 1;
  int category_count = 3;
  int instances_per_category = 2;
  int angle_count = 12;
  float first_angle_degrees = 0;
  std::vector<float> elevations_degrees = {20};
  bool with_masks = false;
};

// Writes the manifest, such as "train.csv", and its pictures as train/CATEGORY/INSTANCE/*.png
// beside it. Masks go under train-masks/.
absl::Status WriteRenderedSet(const RenderedSet& set, const std::filesystem::path& manifest);

}  // namespace whatsit
