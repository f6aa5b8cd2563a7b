#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "absl/status/statusor.h"
#include "tests/bench/benchmark.h"

namespace whatsit::bench {

using Rooms = std::vector<cv::Mat3b>;

// Backgrounds for the disturbances: the data folder's photographs of scenes, or else made-up ones.
absl::StatusOr<Rooms> LoadRooms(const Settings& settings);

}  // namespace whatsit::bench
