#pragma once

#include <opencv2/core/mat.hpp>

#include "absl/types/span.h"
#include "core/report/outcome.h"

namespace whatsit {

// A copy of the picture with each answer's box and a label: the name, confidence and angle in
// green, or for a stranger a question mark in amber, with its category if that was named. Labels
// grow with the picture, and one narrower than 128 pixels is enlarged to hold them. The font has
// only ASCII: any other character is drawn as "_".
cv::Mat3b DrawAnswers(const cv::Mat3b& rgb, absl::Span<const Answer> answers);

}  // namespace whatsit
