#include "core/image/region.h"

#include <algorithm>
#include <cstdint>
#include <opencv2/imgproc.hpp>

#include "absl/strings/str_format.h"
#include "core/base/status.h"

namespace whatsit {
namespace {

absl::Status CheckSize(const char* name, const cv::Mat& layer, const cv::Mat& picture) {
  if (layer.empty() || layer.size() == picture.size()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("the %s is %dx%d but the picture is %dx%d; they must be the same size", name,
                      layer.cols, layer.rows, picture.cols, picture.rows));
}

// In 64 bits, because a caller's box may be anywhere.
absl::StatusOr<cv::Rect> Clip(const cv::Rect& box, const cv::Size& picture) {
  using WideRect = cv::Rect_<int64_t>;
  const WideRect clipped =
      WideRect(box.x, box.y, box.width, box.height) & WideRect(0, 0, picture.width, picture.height);
  if (clipped.empty()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the box of %dx%d at (%d, %d) covers nothing of the %dx%d picture",
                        box.width, box.height, box.x, box.y, picture.width, picture.height));
  }
  return cv::Rect(static_cast<int>(clipped.x), static_cast<int>(clipped.y),
                  static_cast<int>(clipped.width), static_cast<int>(clipped.height));
}

}  // namespace

absl::StatusOr<cv::Rect> RegionBounds(const Sighting& sighting) {
  const auto& [frame, region] = sighting;
  if (frame.rgb.empty()) return absl::InvalidArgumentError("the picture has no pixels");
  RETURN_IF_ERROR(CheckSize("depth", frame.depth_metres, frame.rgb));
  RETURN_IF_ERROR(CheckSize("mask", region.mask, frame.rgb));

  const cv::Size size = frame.rgb.size();
  ASSIGN_OR_RETURN(cv::Rect bounds, Clip(region.box.value_or(cv::Rect({0, 0}, size)), size));
  if (!region.mask.empty()) {
    bounds = cv::boundingRect(region.mask(bounds)) + bounds.tl();
    if (bounds.empty()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("the mask is empty%s; non-zero pixels must mark the object",
                          region.box ? " inside the box" : ""));
    }
  }
  if (std::max(bounds.width, bounds.height) < kMinRegionSide) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a region of %dx%d is too small to judge; it must be at least %d pixels long", bounds.width,
        bounds.height, kMinRegionSide));
  }
  return bounds;
}

}  // namespace whatsit
