#pragma once

#include <opencv2/core/mat.hpp>

namespace whatsit {

// The two transfer functions of high dynamic range in ITU-R BT.2100.
enum class HighRange { kHybridLogGamma, kPerceptualQuantiser };

// Recent phones film in high dynamic range with BT.2020 primaries, which looks washed out if it is
// read as sRGB. This gives the colours that a photo would have: diffuse white, as ITU-R BT.2408
// places it, becomes almost white, and highlights are squeezed in above it.
cv::Mat3b ToStandardRange(const cv::Mat3b& rgb, HighRange range);

}  // namespace whatsit
