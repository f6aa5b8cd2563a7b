#pragma once

#include <string>
#include <vector>

#include "core/render/synthetic_object.h"
#include "tests/e2e/json.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit {

// One server for all cases, which must not change it. It was taught from four kinds of source:
//
//   "théière"   an MP4 of a clockwise turntable
//   "car"       an upright phone's HEVC MOV of an anticlockwise one, at a varying frame rate
//   "duck"      a folder of a clockwise turntable's frames
//   "mug"       a hand-held video with blurred stretches
class TaughtServer : public testing::Test {
 protected:
  // Also of "stranger".
  static const SyntheticObject& Object(const std::string& name);
  // 128x128, on a plain backdrop, from the height of the teaching.
  static cv::Mat3b Photo(const std::string& name, float angle_degrees);
  static constexpr float kElevationDegrees = 35;

  static const ServerProcess& Server();

  // The lines of a command that must succeed.
  static std::vector<Json> Succeed(std::vector<std::string> arguments,
                                   const ServerProcess& server = Server());

  // Each returns the path, in the case's own folder.
  std::string Write(const std::string& name, const std::string& bytes) const;
  std::string WritePng(const std::string& name, const cv::Mat& samples) const;

  TemporaryFolder folder_;

 private:
  static void Teach(const ServerProcess& server, const TemporaryFolder& folder);
};

}  // namespace whatsit
