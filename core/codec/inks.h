#pragma once

#include <opencv2/core/mat.hpp>

namespace whatsit::codec {

// Turns CMYK of 8 or 16 bits, in which zero is full ink, into RGB. A fifth channel stays as alpha.
cv::Mat RgbFromInvertedInks(const cv::Mat& inks);

}  // namespace whatsit::codec
