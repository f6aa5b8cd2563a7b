#include "core/codec/inks.h"

#include <cstdint>
#include <opencv2/core.hpp>
#include <vector>

namespace whatsit::codec {

cv::Mat RgbFromInvertedInks(const cv::Mat& inks) {
  constexpr int kBlack = 3;
  const double white = inks.depth() == CV_8U ? UINT8_MAX : UINT16_MAX;
  std::vector<cv::Mat> channels;
  cv::split(inks, channels);
  for (int c = 0; c < kBlack; ++c) {
    cv::multiply(channels[c], channels[kBlack], channels[c], 1 / white);
  }
  channels.erase(channels.begin() + kBlack);
  cv::Mat rgb;
  cv::merge(channels, rgb);
  return rgb;
}

}  // namespace whatsit::codec
