#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/search/tone.h"

namespace whatsit {

// A frame, reduced until objects of one size are as small as a sketch.
struct PyramidLevel {
  // Each pixel is a Tone.
  cv::Mat4f tones;
  // The size of one of its pixels in the frame. Both sides have an even number of them.
  cv::Point2f pixel_size;
};

// Levels for objects from `min_side` pixels long to those that fill the frame, four to an octave,
// the finest first. None if the frame is too narrow to hold one.
std::vector<PyramidLevel> MakePyramid(const cv::Mat3b& rgb, float min_side);

}  // namespace whatsit
