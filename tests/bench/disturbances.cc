#include "tests/bench/disturbances.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/codec/decode.h"
#include "core/codec/encode.h"

namespace whatsit::bench {
namespace {

using Rooms = std::span<const cv::Mat3b>;

// The median of the corners, since the object may reach one.
cv::Scalar BackdropColour(const cv::Mat3b& rgb) {
  std::vector<cv::Vec3b> corners = {rgb(0, 0), rgb(0, rgb.cols - 1), rgb(rgb.rows - 1, 0),
                                    rgb(rgb.rows - 1, rgb.cols - 1)};
  std::ranges::sort(corners, {}, [](const cv::Vec3b& c) { return c[0] + c[1] + c[2]; });
  return corners[1];
}

cv::Mat1b ObjectMask(const cv::Mat3b& rgb) {
  const cv::Scalar backdrop = BackdropColour(rgb);
  cv::Mat1b mask;
  cv::inRange(rgb, backdrop - cv::Scalar::all(30), backdrop + cv::Scalar::all(24), mask);
  cv::morphologyEx(~mask, mask, cv::MORPH_CLOSE, cv::Mat1b::ones(5, 5));
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  cv::fillPoly(mask, outlines, 255);
  return mask;
}

// Exposure by 0.65 to 1.35, each band by another 0.85 to 1.15, and gamma from 0.85 to 1.2.
cv::Mat3b OtherLight(const cv::Mat3b& rgb, Rooms /*rooms*/, Random& random) {
  cv::Mat3f linear;
  rgb.convertTo(linear, CV_32F, 1.0 / 255);
  cv::pow(linear, random.Uniform(0.85F, 1.2F), linear);
  const cv::Scalar balance{random.Uniform(0.85F, 1.15F), random.Uniform(0.85F, 1.15F),
                           random.Uniform(0.85F, 1.15F)};
  cv::Mat3b lit;
  cv::multiply(linear, balance, lit, 255 * random.Uniform(0.65F, 1.35F), CV_8U);
  return lit;
}

// Up to 30% larger, and shifted by up to a tenth, which can cut the object.
cv::Mat3b LooseBox(const cv::Mat3b& rgb, Rooms /*rooms*/, Random& random) {
  const cv::Size size = cv::Size2f(rgb.size()) * random.Uniform(1, 1.3F);
  const cv::Matx23f shift{
      1, 0, std::round((size.width - rgb.cols) / 2.F + rgb.cols * random.Uniform(-0.1F, 0.1F)),
      0, 1, std::round((size.height - rgb.rows) / 2.F + rgb.rows * random.Uniform(-0.1F, 0.1F))};
  cv::Mat3b framed;
  cv::warpAffine(rgb, framed, shift, size, cv::INTER_NEAREST, cv::BORDER_CONSTANT,
                 BackdropColour(rgb));
  return framed;
}

cv::Mat3b Roll(const cv::Mat3b& rgb, Rooms /*rooms*/, Random& random) {
  const cv::Point2f centre((rgb.cols - 1) / 2.F, (rgb.rows - 1) / 2.F);
  cv::Mat3b rolled;
  cv::warpAffine(rgb, rolled, cv::getRotationMatrix2D(centre, random.Uniform(-15, 15), 1),
                 rgb.size());
  return rolled;
}

// A Gaussian of 1 to 2.2 pixels in 128.
cv::Mat3b Blur(const cv::Mat3b& rgb, Rooms /*rooms*/, Random& random) {
  cv::Mat3b blurred;
  cv::GaussianBlur(rgb, blurred, {}, random.Uniform(1, 2.2F) * rgb.cols / 128);
  return blurred;
}

// Quality 15 to 40.
cv::Mat3b Jpeg(const cv::Mat3b& rgb, Rooms /*rooms*/, Random& random) {
  return DecodePicture(EncodeJpeg(rgb, 15 + random.Below(26)).value()).value().rgb;
}

// A rectangle of any colour, a fifth of the object's box in area, anywhere in that box.
cv::Mat3b Hide(const cv::Mat3b& rgb, Rooms /*rooms*/, Random& random) {
  const cv::Rect box = cv::boundingRect(ObjectMask(rgb));
  const float width_share = std::pow(0.2F, random.Uniform(0.3F, 0.7F));
  const cv::Size size(cvRound(box.width * width_share), cvRound(box.height * 0.2F / width_share));
  const cv::Point corner{random.Below(box.width - size.width + 1),
                         random.Below(box.height - size.height + 1)};
  cv::Mat3b hidden = rgb.clone();
  hidden(cv::Rect(box.tl() + corner, size))
      .setTo(cv::Scalar{random.Uniform(0, 255), random.Uniform(0, 255), random.Uniform(0, 255)});
  return hidden;
}

// A square of a photograph, a quarter to two thirds of its height.
cv::Mat3b OtherBackground(const cv::Mat3b& rgb, Rooms rooms, Random& random) {
  const cv::Mat3b& room = rooms[random.Below(rooms.size())];
  const int side = cvRound(std::min(room.rows, room.cols) * random.Uniform(0.25F, 0.67F));
  const cv::Point corner{random.Below(room.cols - side), random.Below(room.rows - side)};
  cv::Mat3b pasted;
  cv::resize(room(cv::Rect(corner, cv::Size(side, side))), pasted, rgb.size(), 0, 0,
             cv::INTER_AREA);
  rgb.copyTo(pasted, ObjectMask(rgb));
  return pasted;
}

}  // namespace

const std::vector<Disturbance>& Disturbances() {
  static const std::vector<Disturbance> all = {{"light", OtherLight},
                                               {"box", LooseBox},
                                               {"roll", Roll},
                                               {"blur", Blur},
                                               {"jpeg", Jpeg},
                                               {"hidden", Hide},
                                               {"background", OtherBackground}};
  return all;
}

}  // namespace whatsit::bench
