#include "client/cli/video/helper/pixels.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <opencv2/core.hpp>

#include "core/video/high_range.h"

namespace whatsit::cli {
namespace {

constexpr int kOneInFixedPoint = 1 << 16;
// The scaler writes whole vectors, also at the end of a row.
constexpr int kRowAlignment = 64;

using DisplayMatrix = std::array<int32_t, 9>;

DisplayMatrix DisplayMatrixOf(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 0)
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const uint8_t* bytes = side ? side->data : nullptr;
#else
  const uint8_t* bytes = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  DisplayMatrix matrix = {kOneInFixedPoint, 0, 0, 0, kOneInFixedPoint};
  if (bytes != nullptr) std::memcpy(matrix.data(), bytes, sizeof matrix);
  return matrix;
}

// The matrix shows the stored point (p, q) at (m[0] p + m[3] q, m[1] p + m[4] q).
cv::Mat3b Upright(cv::Mat3b rgb, const DisplayMatrix& m) {
  const bool swaps_axes = std::abs(int64_t{m[1]}) > std::abs(int64_t{m[0]});
  if (swaps_axes) rgb = cv::Mat(rgb.t());
  if (m[swaps_axes ? 3 : 0] < 0) cv::flip(rgb, rgb, 1);
  if (m[swaps_axes ? 1 : 4] < 0) cv::flip(rgb, rgb, 0);
  return rgb;
}

int ShownWidth(const AVFrame& picture, const AVStream& stream) {
  const AVRational aspect =
      stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : picture.sample_aspect_ratio;
  if (aspect.num <= 0 || aspect.den <= 0) return picture.width;
  return std::max(1, cvRound(picture.width * std::clamp(av_q2d(aspect), 0.25, 4.0)));
}

// The scaler assumes BT.601, and phones use BT.709 or BT.2020.
void SetColourSpace(SwsContext* scaler, const AVFrame& picture) {
  int* from = nullptr;
  int* to = nullptr;
  int from_full = 0;
  int to_full = 0;
  int brightness = 0;
  int contrast = 0;
  int saturation = 0;
  if (sws_getColorspaceDetails(scaler, &from, &from_full, &to, &to_full, &brightness, &contrast,
                               &saturation) < 0) {
    return;
  }
  if (picture.color_range == AVCOL_RANGE_JPEG) from_full = 1;
  sws_setColorspaceDetails(scaler, sws_getCoefficients(picture.colorspace), from_full, to, to_full,
                           brightness, contrast, saturation);
}

cv::Mat3b InStandardRange(const cv::Mat3b& rgb, AVColorTransferCharacteristic transfer) {
  if (transfer == AVCOL_TRC_ARIB_STD_B67) return ToStandardRange(rgb, HighRange::kHybridLogGamma);
  if (transfer == AVCOL_TRC_SMPTE2084) return ToStandardRange(rgb, HighRange::kPerceptualQuantiser);
  return rgb;
}

}  // namespace

absl::StatusOr<cv::Mat3b> PixelConverter::Convert(const AVFrame& picture, const AVStream& stream) {
  const int width = ShownWidth(picture, stream);
  scaler_.reset(sws_getCachedContext(scaler_.release(), picture.width, picture.height,
                                     static_cast<AVPixelFormat>(picture.format), width,
                                     picture.height, AV_PIX_FMT_RGB24, SWS_BILINEAR, {}, {}, {}));
  if (!scaler_) return absl::InvalidArgumentError("the video's kind of pixels is not supported");
  SetColourSpace(scaler_.get(), picture);
  const cv::Mat3b padded(picture.height, (width / kRowAlignment + 2) * kRowAlignment);
  const std::array<uint8_t*, 4> planes = {padded.data};
  const std::array<int, 4> strides = {static_cast<int>(padded.step)};
  sws_scale(scaler_.get(), picture.data, picture.linesize, 0, picture.height, planes.data(),
            strides.data());
  return Upright(InStandardRange(padded.colRange(0, width), picture.color_trc),
                 DisplayMatrixOf(stream));
}

}  // namespace whatsit::cli
