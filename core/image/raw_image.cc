#include "core/image/raw_image.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "core/base/status.h"

namespace whatsit {
namespace {

struct Encoding {
  std::string_view name;
  int type = 0;
  bool blue_first = false;
};

constexpr std::array<Encoding, 7> kEncodings = {{{"rgb8", CV_8UC3},
                                                 {"bgr8", CV_8UC3, true},
                                                 {"rgba8", CV_8UC4},
                                                 {"bgra8", CV_8UC4, true},
                                                 {"mono8", CV_8UC1},
                                                 {"16UC1", CV_16UC1},
                                                 {"32FC1", CV_32FC1}}};

absl::StatusOr<Encoding> FindEncoding(std::string_view name) {
  const auto* found = std::ranges::find(kEncodings, name, &Encoding::name);
  if (found != kEncodings.end()) return *found;
  return absl::InvalidArgumentError(absl::StrFormat(
      "the encoding \"%s\" is unknown; use rgb8, bgr8, rgba8, bgra8, mono8, 16UC1 or 32FC1",
      absl::CHexEscape(std::string(name.substr(0, 40)))));
}

absl::Status CheckLayout(const RawImage& image, int64_t row_bytes, int64_t step) {
  if (step < row_bytes) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the step is %d bytes, but a row of %d %s pixels takes %d", step,
                        image.width, std::string(image.encoding), row_bytes));
  }
  const int64_t size = std::ssize(image.data);
  // The first test keeps the products from overflowing.
  if (step > size || size < step * (image.height - 1) + row_bytes || size > step * image.height) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the data has %d bytes, which is not %d rows of %d; check the size, step and encoding",
        size, image.height, step));
  }
  return absl::OkStatus();
}

void ReverseByteOrder(cv::Mat& samples) {
  const size_t size = samples.elemSize1();
  for (uint8_t* sample = samples.data; sample != samples.dataend; sample += size) {
    std::reverse(sample, sample + size);
  }
}

absl::StatusOr<cv::Mat> ReadSamples(const RawImage& image) {
  ASSIGN_OR_RETURN(const Encoding encoding, FindEncoding(image.encoding));
  RETURN_IF_ERROR(CheckImageSize(image.width, image.height));
  const int64_t row_bytes = image.width * CV_ELEM_SIZE(encoding.type);
  const int64_t step = image.step == 0 ? row_bytes : image.step;
  RETURN_IF_ERROR(CheckLayout(image, row_bytes, step));

  // Row by row, because neither the data nor the step need be aligned to a sample.
  cv::Mat samples(static_cast<int>(image.height), static_cast<int>(image.width), encoding.type);
  for (int y = 0; y < samples.rows; ++y) {
    std::memcpy(samples.ptr(y), image.data.data() + y * step, row_bytes);
  }
  if (samples.elemSize1() > 1 && image.is_bigendian != (std::endian::native == std::endian::big)) {
    ReverseByteOrder(samples);
  }
  if (!encoding.blue_first) return samples;
  cv::Mat red_first;
  cv::cvtColor(samples, red_first,
               samples.channels() == 3 ? cv::COLOR_BGR2RGB : cv::COLOR_BGRA2RGBA);
  return red_first;
}

}  // namespace

absl::StatusOr<Picture> PictureFromRaw(const RawImage& image) {
  ASSIGN_OR_RETURN(const cv::Mat samples, ReadSamples(image));
  if (samples.depth() != CV_8U) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s is an encoding of depth; a picture must be rgb8, bgr8, rgba8, bgra8 or mono8",
        std::string(image.encoding)));
  }
  ASSIGN_OR_RETURN(Picture picture, PictureFromSamples(samples));
  if (!picture.mask.empty() && cv::countNonZero(picture.mask) == 0) picture.mask.release();
  return picture;
}

absl::StatusOr<cv::Mat1b> MaskFromRaw(const RawImage& image) {
  ASSIGN_OR_RETURN(const cv::Mat samples, ReadSamples(image));
  return MaskFromSamples(samples);
}

absl::StatusOr<cv::Mat1f> DepthFromRaw(const RawImage& image,
                                       std::optional<double> metres_per_unit) {
  ASSIGN_OR_RETURN(const cv::Mat samples, ReadSamples(image));
  return DepthFromSamples(samples, metres_per_unit);
}

}  // namespace whatsit
