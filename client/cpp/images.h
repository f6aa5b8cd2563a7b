#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "whatsit/v1/image.pb.h"

namespace cv {
class Mat;
}

namespace whatsit::client {

// The order of a picture's channels. OpenCV's readers and cameras give kBgr.
enum class ChannelOrder { kRgb, kBgr };

// The bytes of a picture file, such as a JPEG or a PNG. The server decodes them.
v1::Image EncodedImage(std::string bytes);

// These copy the pixels. InvalidArgument if there are none, or they are of another type.
// Eight bits a sample: grey, colour, or colour with alpha last.
absl::StatusOr<v1::Image> ColorImage(const cv::Mat& pixels, ChannelOrder order);
// CV_16UC1, by default in millimetres, or CV_32FC1, by default in metres.
absl::StatusOr<v1::Image> DepthImage(const cv::Mat& pixels);
// CV_8UC1. Non-zero marks the object.
absl::StatusOr<v1::Image> MaskImage(const cv::Mat& pixels);

}  // namespace whatsit::client
