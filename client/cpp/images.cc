#include "client/cpp/images.h"

#include <bit>
#include <opencv2/core.hpp>
#include <utility>

#include "absl/strings/str_cat.h"

namespace whatsit::client {
namespace {

absl::StatusOr<v1::Image> RawImage(const cv::Mat& pixels, const char* encoding) {
  if (pixels.empty() || pixels.dims != 2) {
    return absl::InvalidArgumentError("the cv::Mat is empty, or not two-dimensional");
  }
  const size_t row_bytes = pixels.cols * pixels.elemSize();
  v1::Image image;
  v1::RawImage& raw = *image.mutable_raw();
  raw.set_width(pixels.cols);
  raw.set_height(pixels.rows);
  raw.set_encoding(encoding);
  raw.set_step(row_bytes);
  raw.set_is_bigendian(std::endian::native == std::endian::big);
  raw.mutable_data()->reserve(row_bytes * pixels.rows);
  for (int row = 0; row < pixels.rows; ++row) {
    raw.mutable_data()->append(pixels.ptr<char>(row), row_bytes);
  }
  return image;
}

absl::Status WrongType(const cv::Mat& pixels, const char* rule) {
  return absl::InvalidArgumentError(
      absl::StrCat(rule, ", but the cv::Mat is ", cv::typeToString(pixels.type())));
}

}  // namespace

v1::Image EncodedImage(std::string bytes) {
  v1::Image image;
  image.set_encoded(std::move(bytes));
  return image;
}

absl::StatusOr<v1::Image> ColorImage(const cv::Mat& pixels, ChannelOrder order) {
  const bool rgb = order == ChannelOrder::kRgb;
  if (pixels.type() == CV_8UC1) return RawImage(pixels, "mono8");
  if (pixels.type() == CV_8UC3) return RawImage(pixels, rgb ? "rgb8" : "bgr8");
  if (pixels.type() == CV_8UC4) return RawImage(pixels, rgb ? "rgba8" : "bgra8");
  return WrongType(pixels, "a picture must be CV_8UC1, CV_8UC3 or CV_8UC4");
}

absl::StatusOr<v1::Image> DepthImage(const cv::Mat& pixels) {
  if (pixels.type() == CV_16UC1) return RawImage(pixels, "16UC1");
  if (pixels.type() == CV_32FC1) return RawImage(pixels, "32FC1");
  return WrongType(pixels, "depth must be CV_16UC1 or CV_32FC1");
}

absl::StatusOr<v1::Image> MaskImage(const cv::Mat& pixels) {
  if (pixels.type() == CV_8UC1) return RawImage(pixels, "mono8");
  return WrongType(pixels, "a mask must be CV_8UC1");
}

}  // namespace whatsit::client
