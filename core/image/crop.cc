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

Cutout ReduceCutout(const Cutout& cutout, int max_box_side) {
  const cv::Mat3b& rgb = cutout.rgb;
  const cv::Mat1b& mask = cutout.mask;
  const cv::Rect& box = cutout.box;
  const int box_side = std::max(box.width, box.height);
  const cv::Point margin(box_side / 2, box_side / 2);
  const cv::Rect near =
      cv::Rect(box.tl() - margin, box.br() + margin) & cv::Rect({0, 0}, rgb.size());
  const double scale = std::min(1.0, static_cast<double>(max_box_side) / box_side);
  const auto scaled = [&](cv::Size size) {
    return cv::Size(cvCeil(size.width * scale), cvCeil(size.height * scale));
  };

  Cutout reduced{.rgb = Resize(rgb(near), scaled(near.size()))};
  const cv::Point corner = box.tl() - near.tl();
  reduced.box = cv::Rect(cv::Point(cvFloor(corner.x * scale), cvFloor(corner.y * scale)),
                         scaled(box.size())) &
                cv::Rect({0, 0}, reduced.rgb.size());
  if (!mask.empty()) {
    // What the mask marks outside the box is something else.
    cv::Mat1b inside = cv::Mat1b::zeros(near.size());
    inside(box - near.tl()).setTo(255, mask(box));
    const cv::Mat1b coverage = Resize(inside, reduced.rgb.size());
    // An object thinner than the new pixels covers none of them by half.
    reduced.mask = coverage > *std::max_element(coverage.begin(), coverage.end()) / 2.0;
  }
  return reduced;
}

Crop NormaliseScale(const Cutout& cutout, int side) {
  const cv::Rect& box = cutout.box;
  // Even sizes keep the box exactly centred.
  const double scale = static_cast<double>(side) / std::max(box.width, box.height);
  const auto scaled = [&](int length) { return std::max(2, 2 * cvRound(length * scale / 2)); };
  const cv::Size size(scaled(box.width), scaled(box.height));
  const int left = (side - size.width) / 2;
  const int top = (side - size.height) / 2;

  Crop crop{.coverage = cv::Mat1b::zeros(side, side)};
  cv::copyMakeBorder(Resize(cutout.rgb(box), size), crop.rgb, top, top, left, left,
                     cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  cv::Mat1b inside = crop.coverage(cv::Rect({left, top}, size));
  if (cutout.mask.empty()) {
    inside = 255;
  } else {
    Resize(cutout.mask(box) != 0, size).copyTo(inside);
  }
  return crop;
}

}  // namespace whatsit
