#pragma once

#include <opencv2/core/mat.hpp>

namespace whatsit {

// How abrupt a picture's edges are: from 0.4 to 1 if they are crisp, a quarter if they are smeared
// in any direction, and near 0 if there are none. It depends little on contrast and on the amount
// of texture, so that the plain side of an object can be compared with its printed side.
float Sharpness(const cv::Mat3b& rgb);

}  // namespace whatsit
