#include "core/image/crop.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace whatsit {

// Exact halvings and one bilinear step: several times faster than INTER_AREA at an arbitrary ratio.
cv::Mat Resize(const cv::Mat& picture, cv::Size size) {
  cv::Size start = size;
  while (3 * start.width <= 2 * picture.cols && 3 * start.height <= 2 * picture.rows) start *= 2;
  cv::Mat resized;
  cv::resize(picture, resized, start, 0, 0, cv::INTER_LINEAR);
  while (resized.size() != size) {
    cv::resize(resized, resized, resized.size() / 2, 0, 0, cv::INTER_AREA);
  }
  return resized;
}

cv::Mat Reduce(const cv::Mat& picture, int max_side) {
  const double scale = static_cast<double>(max_side) / std::max(picture.cols, picture.rows);
  if (scale >= 1) return picture;
  return Resize(picture, {std::max(1, cvRound(picture.cols * scale)),
                          std::max(1, cvRound(picture.rows * scale))});
}

Crop NormaliseScale(const Cutout& cutout, int side) {
  const auto& [rgb, mask, box] = cutout;
  // Even sizes keep the box exactly centred.
  const double scale = static_cast<double>(side) / std::max(box.width, box.height);
  const auto scaled = [&](int length) { return std::max(2, 2 * cvRound(length * scale / 2)); };
  const cv::Size size(scaled(box.width), scaled(box.height));
  const int left = (side - size.width) / 2;
  const int top = (side - size.height) / 2;

  Crop crop{.coverage = cv::Mat1b::zeros(side, side)};
  cv::copyMakeBorder(Resize(rgb(box), size), crop.rgb, top, top, left, left,
                     cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  cv::Mat1b inside = crop.coverage(cv::Rect({left, top}, size));
  if (mask.empty()) {
    inside = 255;
  } else {
    Resize(mask(box) != 0, size).copyTo(inside);
  }
  return crop;
}

}  // namespace whatsit
