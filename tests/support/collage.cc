#include "tests/support/collage.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace whatsit {

Sticker::Sticker(const Sighting& sighting, int side) {
  const cv::Rect box = cv::boundingRect(sighting.region.mask);
  const double scale = static_cast<double>(side) / std::max(box.width, box.height);
  const cv::Size size(cvCeil(box.width * scale), cvCeil(box.height * scale));
  const int method = scale < 1 ? cv::INTER_AREA : cv::INTER_LINEAR;
  cv::resize(sighting.frame.rgb(box), rgb, size, 0, 0, method);
  cv::resize(sighting.region.mask(box) != 0, mask, size, 0, 0, method);
  mask = mask > 127;
}

cv::Rect Sticker::StickOn(cv::Mat3b& canvas, cv::Point corner) const {
  const cv::Rect box = cv::Rect(corner, rgb.size()) & cv::Rect({}, canvas.size());
  if (!box.empty()) rgb(box - corner).copyTo(canvas(box), mask(box - corner));
  return box;
}

cv::Mat3b ShapeClutter(cv::Size size, Random random) {
  constexpr int kShapes = 240;
  cv::Mat3b canvas(size, cv::Vec3b::all(128));
  for (int shape = 0; shape < kShapes; ++shape) {
    const float grey = random.Uniform(0, 255);
    const float saturation = random.Uniform(0, 1);
    cv::Scalar colour;
    for (int band = 0; band < 3; ++band)
      colour[band] = std::lerp(grey, random.Uniform(0, 255), saturation);
    const int reach = 2 + cvRound(size.width / std::sqrt(2.0 + shape));
    const cv::Point centre{random.Below(size.width), random.Below(size.height)};
    const cv::Point half{random.Below(reach), random.Below(reach)};
    if (shape % 3 == 0) {
      cv::rectangle(canvas, centre - half, centre + half, colour, cv::FILLED);
    } else if (shape % 3 == 1) {
      cv::ellipse(canvas, centre, half, random.Below(180), 0, 360, colour, cv::FILLED);
    } else {
      cv::line(canvas, centre, centre + cv::Point(half.x, reach / 2 - half.y) * 3, colour,
               1 + shape % 5);
    }
  }
  return canvas;
}

}  // namespace whatsit
