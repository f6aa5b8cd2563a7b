#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/base/random.h"

// Ways to spoil a picture of an object on a plain backdrop. They share no code with the
// disturbances that training learns from, so that the benchmark does not measure the engine against
// itself.

namespace whatsit::bench {

struct Disturbance {
  std::string name;
  // `rooms` are photographs to take backgrounds from; at least one.
  cv::Mat3b (*apply)(const cv::Mat3b& rgb, std::span<const cv::Mat3b> rooms, Random& random);
};

const std::vector<Disturbance>& Disturbances();

}  // namespace whatsit::bench
