#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/base/angles.h"
#include "core/image/crop.h"

// An object's size, learned from the views that it is taught from. Each shows only some sides.

namespace whatsit {

// In metres, how far the visible surface reaches along the object's x, y and z, and then 1. For a
// view without an angle: along the longer and the shorter side of its footprint and z, and then 0.
using ViewSpans = std::array<float, 4>;

// `cutout` comes from LocateObject. Absent without depth, camera or mask, or if neither the
// cutout's `up` nor an elevation tells which way is up.
std::optional<ViewSpans> MeasureView(const Cutout& cutout, const Viewpoint& viewpoint);

// The sides of the upright box: along the object's axes if any view has an angle, and otherwise
// with the longer side as x. Absent without views.
std::optional<cv::Point3f> ObjectExtent(std::span<const ViewSpans> views);

}  // namespace whatsit
