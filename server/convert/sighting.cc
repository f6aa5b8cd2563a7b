#include "server/convert/sighting.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "core/codec/decode.h"
#include "core/image/raw_image.h"

namespace whatsit::server {
namespace {

RawImage View(const v1::RawImage& raw) {
  return {.encoding = raw.encoding(),
          .width = raw.width(),
          .height = raw.height(),
          .step = raw.step(),
          .is_bigendian = raw.is_bigendian(),
          .data = raw.data()};
}

// Reads an image with whichever of the two functions suits its form.
template <typename FromEncoded, typename FromRaw, typename... Extra>
auto Decode(const v1::Image& image, FromEncoded from_encoded, FromRaw from_raw, Extra... extra) {
  return image.has_raw() ? from_raw(View(image.raw()), extra...)
                         : from_encoded(image.encoded(), extra...);
}

// A failure that names no part is the picture's.
template <typename Pixels>
absl::StatusOr<Pixels> AsPart(const char* part, absl::StatusOr<Pixels> pixels) {
  if (!pixels.ok()) return WithContext(pixels.status(), part);
  return pixels;
}

bool IsPositive(double value) { return std::isfinite(value) && value > 0; }

absl::StatusOr<Camera> ToCamera(const v1::Camera& camera) {
  if (!IsPositive(camera.fx()) || !IsPositive(camera.fy()) || !std::isfinite(camera.cx()) ||
      !std::isfinite(camera.cy())) {
    return absl::InvalidArgumentError(
        "the camera's fx and fy must be positive, and all four of its numbers finite");
  }
  return Camera{.fx = camera.fx(), .fy = camera.fy(), .cx = camera.cx(), .cy = camera.cy()};
}

absl::StatusOr<std::optional<double>> DepthScale(const v1::Frame& frame) {
  if (!frame.has_depth_scale()) return std::nullopt;
  if (IsPositive(frame.depth_scale())) return frame.depth_scale();
  return absl::InvalidArgumentError("the depth scale must be a positive number of metres per unit");
}

// The tolerance takes a vector that was typed with two decimals, but not an accelerometer's
// reading, which may point either way.
absl::StatusOr<cv::Vec3f> ToUp(const v1::Vector3& up) {
  constexpr double kTolerance = 0.05;
  const cv::Vec3d direction(up.x(), up.y(), up.z());
  const double length = std::sqrt(direction.dot(direction));
  if (std::abs(length - 1) <= kTolerance) return direction / length;
  return absl::InvalidArgumentError(absl::StrFormat(
      "up has the length %g; it must be a unit vector against gravity, such as (0, -1, 0) for a "
      "level camera",
      length));
}

int64_t PixelsOf(const v1::Image& image) {
  if (image.has_encoded()) return CountPixels(image.encoded()).value_or(0);
  const int64_t width = image.raw().width();
  const int64_t height = image.raw().height();
  return image.has_raw() && CheckImageSize(width, height).ok() ? width * height : 0;
}

}  // namespace

absl::StatusOr<Sighting> DecodeFrame(const v1::Frame& frame) {
  if (frame.image().form_case() == v1::Image::FORM_NOT_SET) {
    return absl::InvalidArgumentError("there is no picture; set frame.image");
  }
  Sighting whole;
  if (frame.has_camera()) {
    ASSIGN_OR_RETURN(whole.frame.camera, ToCamera(frame.camera()));
  }
  if (frame.has_up()) {
    ASSIGN_OR_RETURN(whole.frame.up, ToUp(frame.up()));
  }
  ASSIGN_OR_RETURN(const std::optional<double> depth_scale, DepthScale(frame));
  ASSIGN_OR_RETURN(Picture picture, Decode(frame.image(), DecodePicture, PictureFromRaw));
  whole.frame.rgb = std::move(picture.rgb);
  whole.region.mask = std::move(picture.mask);
  if (frame.has_depth()) {
    ASSIGN_OR_RETURN(whole.frame.depth_metres, AsPart("depth", Decode(frame.depth(), DecodeDepth,
                                                                      DepthFromRaw, depth_scale)));
  }
  return whole;
}

absl::StatusOr<Sighting> SelectRegion(Sighting whole, const v1::Region& region) {
  if (region.has_box()) {
    const v1::Box& box = region.box();
    whole.region.box = cv::Rect(box.x(), box.y(), box.width(), box.height());
  }
  if (region.has_mask()) {
    ASSIGN_OR_RETURN(whole.region.mask,
                     AsPart("mask", Decode(region.mask(), DecodeMask, MaskFromRaw)));
  }
  return whole;
}

absl::StatusOr<Sighting> DecodeSighting(const v1::Frame& frame, const v1::Region& region) {
  ASSIGN_OR_RETURN(Sighting whole, DecodeFrame(frame));
  return SelectRegion(std::move(whole), region);
}

PixelTally::PixelTally(const v1::Frame& frame)
    : largest_(PixelsOf(frame.image())), depth_(PixelsOf(frame.depth())) {}

void PixelTally::Add(const v1::Region& region) {
  const int64_t pixels = PixelsOf(region.mask());
  largest_ = std::max(largest_, pixels);
  masks_ += pixels;
}

}  // namespace whatsit::server
