#include "core/scene/locate.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "core/image/region.h"
#include "core/scene/depth_segmentation.h"
#include "core/scene/gaze.h"
#include "core/scene/pinhole.h"
#include "core/scene/trim.h"

namespace whatsit {
namespace {

// What spans less of a box than this, either way, is a detail of the object that the box is about.
constexpr float kMinSpan = 0.45F;
// A panel this long cannot be the face of an object that fills the picture.
constexpr float kSurelyFurnitureMetres = 0.4F;

bool ShowsFurniture(const Room& room) {
  return std::ranges::any_of(room.panels(), [](const Panel& panel) {
    return panel.LengthMetres() > kSurelyFurnitureMetres;
  });
}

// Segments the surroundings as a whole scene would be, so that both give the same outline.
std::optional<Outline> CutByDepth(const Frame& frame, const cv::Rect& bounds, const Room& room) {
  const bool whole_picture = bounds.size() == frame.rgb.size();
  if (whole_picture && room.panels().empty()) return std::nullopt;
  const DepthSegmentation near(frame, room,
                               Widened(bounds, LongerSide(bounds.size()) / 3, frame.rgb.size()));
  const Outline found = near.OutlineOf(near.PiecesWithin(bounds));
  const cv::Rect common = found.box & bounds;
  if (common.empty()) return std::nullopt;
  const Outline outline = Outline::Of(found.mask(common - found.box.tl()), common.tl());
  const cv::Size size = outline.box.size();
  const bool fills =
      size.width >= kMinSpan * bounds.width && size.height >= kMinSpan * bounds.height;
  if (LongerSide(size) < kMinRegionSide) return std::nullopt;
  return fills || (whole_picture && ShowsFurniture(room)) ? std::optional(outline) : std::nullopt;
}

std::optional<cv::Point3f> UpAt(const Outline& outline, const Frame& frame, const Room* room) {
  if (frame.up) return *frame.up;
  if (!room || room->panels().empty()) return std::nullopt;
  const std::vector<cv::Point3f> points =
      SurfacePoints(outline, frame.depth_metres, CameraOrUsual(frame));
  if (points.empty()) return std::nullopt;
  // The face of an object that fills the picture is itself taken for a panel.
  const auto on_panels =
      std::ranges::count_if(points, [&](const auto& p) { return room->Clearance(p) < 1; });
  const double own_pixels =
      outline.mask.empty() ? outline.box.area() : cv::countNonZero(outline.mask);
  if (room->panels().front().area_pixels < 1.3 * own_pixels * on_panels / points.size())
    return std::nullopt;
  return room->Up(points);
}

// The object, by whichever means finds it. At most one of the two is set.
struct Finding {
  Outline ToOutline(const Region& region, const cv::Rect& bounds) const {
    if (by_depth) return *by_depth;
    if (by_colour) return by_colour->ToOutline();
    return region.mask.empty() ? Outline{bounds} : Outline{bounds, region.mask(bounds) != 0};
  }

  std::optional<Outline> by_depth;
  std::optional<Trimmed> by_colour;
};

Finding Seek(const Sighting& sighting, const cv::Rect& bounds, const Room* room) {
  Finding finding;
  if (!sighting.region.mask.empty()) return finding;
  if (room) finding.by_depth = CutByDepth(sighting.frame, bounds, *room);
  if (!finding.by_depth) finding.by_colour = TrimBackdrop(sighting.frame.rgb, bounds);
  return finding;
}

// With the frame's camera, or a usual one.
Cutout ToCutout(const Finding& finding, const Sighting& sighting, const cv::Rect& bounds) {
  const Frame& frame = sighting.frame;
  Cutout cutout{frame.rgb, sighting.region.mask, bounds, frame.depth_metres, CameraOrUsual(frame)};
  if (finding.by_depth) {
    cutout.mask = finding.by_depth->ToRegion(frame.rgb.size()).mask;
    cutout.box = finding.by_depth->box;
  } else if (finding.by_colour) {
    const cv::Rect& window = finding.by_colour->window;
    cutout = finding.by_colour->cutout;
    cutout.camera = CameraOfWindow(CameraOrUsual(frame), window, cutout.rgb.size());
    if (!frame.depth_metres.empty()) {
      cv::resize(frame.depth_metres(window), cutout.depth_metres, cutout.rgb.size(), 0, 0,
                 cv::INTER_NEAREST_EXACT);
    }
  }
  return cutout;
}

}  // namespace

Cutout LocateObject(const Sighting& sighting, const cv::Rect& bounds) {
  const auto& [frame, region] = sighting;
  std::optional<Room> room;
  if (!frame.depth_metres.empty() && (region.mask.empty() || !frame.up)) room.emplace(frame);
  const Finding finding = Seek(sighting, bounds, room ? &*room : nullptr);
  Cutout cutout = ToCutout(finding, sighting, bounds);
  cutout.up = frame.up;
  if (room && !frame.up) cutout.up = UpAt(finding.ToOutline(region, bounds), frame, &*room);
  if (cutout.up) cutout = Straighten(cutout);
  if (!frame.camera) {
    // Without a camera to tell of it, a reduction would falsify the scale that depth is read at.
    if (cutout.camera->fx < 0.8 * CameraOrUsual(frame).fx) cutout.depth_metres.release();
    cutout.camera.reset();
  }
  return cutout;
}

Whereabouts FindWhereabouts(const Sighting& sighting, const cv::Rect& bounds, const Room* room) {
  const Outline outline = Seek(sighting, bounds, room).ToOutline(sighting.region, bounds);
  return {outline, UpAt(outline, sighting.frame, room)};
}

}  // namespace whatsit
