#pragma once

#include "absl/status/statusor.h"
#include "core/image/frame.h"

namespace whatsit {

// A region whose longer side has fewer pixels than this is too small to judge.
inline constexpr int kMinRegionSide = 12;

// The part of the frame that the region marks: its box clipped to the frame, and narrowed to the
// mask. InvalidArgument, naming the cause, if the depth or the mask differs from the picture in
// size, the mask is empty, or the box misses the picture or is too small.
absl::StatusOr<cv::Rect> RegionBounds(const Sighting& sighting);

}  // namespace whatsit
