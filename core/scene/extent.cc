#include "core/scene/extent.h"

#include <algorithm>
#include <vector>

#include "core/scene/pinhole.h"
#include "core/scene/upright_box.h"

namespace whatsit {
namespace {

bool HasAngle(const ViewSpans& view) { return view[3] != 0; }

}  // namespace

std::optional<ViewSpans> MeasureView(const Cutout& cutout, const Viewpoint& viewpoint) {
  if (cutout.depth_metres.empty() || cutout.mask.empty() || !cutout.camera) return std::nullopt;
  if (!cutout.up && !viewpoint.elevation_degrees) return std::nullopt;
  const std::vector<cv::Point3f> points =
      SurfacePoints({cutout.box, cutout.mask(cutout.box)}, cutout.depth_metres, *cutout.camera);
  if (points.empty()) return std::nullopt;

  const cv::Point3f up =
      cutout.up ? cv::Point3f(*cutout.up)
                : UpFromElevation(cutout.box, *cutout.camera, *viewpoint.elevation_degrees);
  const Gaze gaze = Gaze::At(cutout.box, *cutout.camera, up);
  const cv::Matx33f axes = viewpoint.angle_degrees ? gaze.CameraFromObject(*viewpoint.angle_degrees)
                                                   : FootprintAxes(points, gaze);
  const cv::Vec3f sides = Bounds::Of(points, axes, *cutout.camera).Sides();
  return ViewSpans{sides[0], sides[1], sides[2], viewpoint.angle_degrees ? 1.F : 0.F};
}

std::optional<cv::Point3f> ObjectExtent(std::span<const ViewSpans> views) {
  if (views.empty()) return std::nullopt;
  const bool angled = std::ranges::any_of(views, HasAngle);
  cv::Vec3f extent;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> spans;
    for (const ViewSpans& view : views) {
      if (HasAngle(view) == angled) spans.push_back(view[axis]);
    }
    // No view shows more than there is, so the truth is near the top. The very top is bad masks.
    const auto high = spans.begin() + spans.size() * 4 / 5;
    std::ranges::nth_element(spans, high);
    extent[axis] = *high;
  }
  return extent;
}

}  // namespace whatsit
