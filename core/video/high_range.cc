#include "core/video/high_range.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

namespace whatsit {
namespace {

// ITU-R BT.2087, in linear light.
const cv::Matx33f kSrgbFromBt2020(1.6605F, -0.5876F, -0.0728F,  //
                                  -0.1246F, 1.1329F, -0.0083F,  //
                                  -0.0182F, -0.1006F, 1.1187F);
// In diffuse whites: the light from which highlights are squeezed, and that at which they clip.
constexpr double kKnee = 0.7;
constexpr int kBrightest = 2;
constexpr int kStepsPerWhite = 4096;

// BT.2100, tables 5 and 4, up to a factor.
double Light(double signal, HighRange range) {
  if (range == HighRange::kHybridLogGamma) {
    if (signal <= 0.5) return signal * signal / 3;
    return (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  }
  const double root = std::pow(signal, 1 / 78.84375);
  return std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.15930176);
}

double SrgbSignal(double light) {
  if (light > kKnee) light = kKnee + (1 - kKnee) * std::tanh((light - kKnee) / (1 - kKnee));
  return light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace

cv::Mat3b ToStandardRange(const cv::Mat3b& rgb, HighRange range) {
  const double white = Light(range == HighRange::kHybridLogGamma ? 0.75 : 0.58, range);
  std::array<float, 256> steps_of_signal{};
  for (int i = 0; i < 256; ++i)
    steps_of_signal[i] = kStepsPerWhite * Light(i / 255.0, range) / white;
  std::array<uint8_t, kBrightest * kStepsPerWhite + 1> signal_of_steps{};
  for (size_t i = 0; i < signal_of_steps.size(); ++i) {
    signal_of_steps[i] = cv::saturate_cast<uint8_t>(255 * SrgbSignal(1.0 * i / kStepsPerWhite));
  }
  cv::Mat3b standard(rgb.size());
  std::transform(rgb.begin(), rgb.end(), standard.begin(), [&](cv::Vec3b pixel) {
    const cv::Vec3f steps =
        kSrgbFromBt2020 *
        cv::Vec3f(steps_of_signal[pixel[0]], steps_of_signal[pixel[1]], steps_of_signal[pixel[2]]);
    for (int c = 0; c < 3; ++c) {
      pixel[c] = signal_of_steps[std::clamp(cvRound(steps[c]), 0, kBrightest * kStepsPerWhite)];
    }
    return pixel;
  });
  return standard;
}

}  // namespace whatsit
