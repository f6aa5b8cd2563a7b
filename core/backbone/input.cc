#include "core/backbone/input.h"

#include <opencv2/imgproc.hpp>

namespace whatsit::backbone {
namespace {

// One axis at a time, because one may shrink while the other grows.
cv::Mat Stretch(const cv::Mat& picture, int side) {
  const auto method = [&](int length) { return length > side ? cv::INTER_AREA : cv::INTER_CUBIC; };
  cv::Mat stretched;
  cv::resize(picture, stretched, {side, picture.rows}, 0, 0, method(picture.cols));
  cv::resize(stretched, stretched, {side, side}, 0, 0, method(picture.rows));
  return stretched;
}

}  // namespace

Crop FitToSquare(const Cutout& cutout, const Description& description) {
  const int side = description.side();
  if (description.fit() == Description::PAD) {
    // NormaliseScale needs an even side.
    const Crop crop = NormaliseScale(cutout, side + side % 2);
    const cv::Rect square(0, 0, side, side);
    return {.rgb = crop.rgb(square), .coverage = crop.coverage(square)};
  }
  Crop crop{.rgb = Stretch(cutout.rgb(cutout.box), side), .coverage = cv::Mat1b(side, side, 255)};
  if (!cutout.mask.empty()) crop.coverage = Stretch(cutout.mask(cutout.box) != 0, side);
  return crop;
}

Tensor ToInput(const cv::Mat3b& rgb, const Description& description) {
  const bool planar = description.layout() == Description::NCHW;
  Tensor input{.shape = {1, rgb.rows, rgb.cols}, .values = std::vector<float>(3 * rgb.total())};
  input.shape.insert(planar ? input.shape.begin() + 1 : input.shape.end(), 3);
  for (int channel = 0; channel < 3; ++channel) {
    const int band = description.channels() == Description::RGB ? channel : 2 - channel;
    const float gain = 1 / (255 * description.stddev(channel));
    const float offset = -description.mean(channel) / description.stddev(channel);
    size_t place = planar ? channel * rgb.total() : channel;
    for (const cv::Vec3b& pixel : rgb) {
      input.values[place] = gain * pixel[band] + offset;
      place += planar ? 1 : 3;
    }
  }
  return input;
}

}  // namespace whatsit::backbone
