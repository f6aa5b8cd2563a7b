#include "core/image/samples.h"

#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "absl/strings/str_format.h"

namespace whatsit {
namespace {

bool HasAlpha(const cv::Mat& samples) { return samples.channels() % 2 == 0; }

cv::Mat Channel(const cv::Mat& samples, int index) {
  if (samples.channels() == 1) return samples;
  cv::Mat channel;
  cv::extractChannel(samples, channel, index);
  return channel;
}

// Empty if all is opaque. The threshold follows the largest alpha, so that a soft edge is cut in
// its middle and an alpha of 0 or 1 works like one of 0 or 255.
cv::Mat1b OpaquePart(const cv::Mat& samples) {
  if (!HasAlpha(samples)) return {};
  const cv::Mat alpha = Channel(samples, samples.channels() - 1);
  double least = 0;
  double most = 0;
  cv::minMaxLoc(alpha, &least, &most);
  if (least > most / 2) return {};
  return alpha > most / 2;
}

cv::Mat3b ToRgb(const cv::Mat& bytes) {
  if (bytes.channels() == 3) return bytes;
  cv::Mat3b rgb;
  if (bytes.channels() == 4) {
    cv::cvtColor(bytes, rgb, cv::COLOR_RGBA2RGB);
  } else {
    cv::cvtColor(Channel(bytes, 0), rgb, cv::COLOR_GRAY2RGB);
  }
  return rgb;
}

}  // namespace

absl::Status CheckImageSize(int64_t width, int64_t height) {
  if (width <= 0 || height <= 0) {
    return absl::InvalidArgumentError(
        absl::StrFormat("an image of %dx%d has no pixels", width, height));
  }
  if (width > kMaxImageSide || height > kMaxImageSide || width * height > kMaxImagePixels) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "an image of %dx%d is too large; scale it down to at most %d megapixels and %d pixels a "
        "side",
        width, height, kMaxImagePixels / 1'000'000, kMaxImageSide));
  }
  return absl::OkStatus();
}

absl::StatusOr<Picture> PictureFromSamples(const cv::Mat& samples) {
  if (samples.depth() != CV_8U && samples.depth() != CV_16U) {
    return absl::InvalidArgumentError(
        "a picture must have unsigned samples of 8 or 16 bits; is this one a depth map?");
  }
  cv::Mat bytes = samples;
  if (samples.depth() == CV_16U) samples.convertTo(bytes, CV_8U, 255.0 / 65535);
  return Picture{.rgb = ToRgb(bytes), .mask = OpaquePart(samples)};
}

cv::Mat1b MaskFromSamples(const cv::Mat& samples) {
  cv::Mat1b marked = Channel(samples, 0) != 0;
  if (samples.channels() >= 3) marked |= (Channel(samples, 1) != 0) | (Channel(samples, 2) != 0);
  cv::Mat1b opaque = OpaquePart(samples);
  if (opaque.empty()) return marked;
  marked &= opaque;
  return cv::countNonZero(marked) > 0 ? marked : opaque;
}

absl::StatusOr<cv::Mat1f> DepthFromSamples(const cv::Mat& samples,
                                           std::optional<double> metres_per_unit) {
  if (samples.channels() > 2 || samples.elemSize1() == 1) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "depth must be one channel of 16-bit integers or of floats, but this image is %s; use the "
        "sensor's own values, not a picture of them",
        samples.channels() > 2 ? "in colour" : "of 8 bits"));
  }
  const bool is_float = samples.depth() == CV_32F || samples.depth() == CV_64F;
  const double scale = metres_per_unit.value_or(is_float ? 1 : 0.001);
  if (!std::isfinite(scale) || scale <= 0) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the depth scale is %g; it must be a positive number of metres per unit", scale));
  }
  cv::Mat1f metres;
  Channel(samples, 0).convertTo(metres, CV_32F, scale);
  for (int y = 0; y < metres.rows; ++y) {
    float* row = metres[y];
    for (int x = 0; x < metres.cols; ++x) row[x] = std::isfinite(row[x]) && row[x] > 0 ? row[x] : 0;
  }
  return metres;
}

}  // namespace whatsit
