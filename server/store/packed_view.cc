#include "server/store/packed_view.h"

#include "absl/strings/str_format.h"

namespace whatsit::server {
namespace {

Chunk Pack(bool present, const v1::Image& image) {
  return present ? Chunk::Of(image.SerializeAsString()) : Chunk();
}

v1::View Details(const v1::AddObjectsRequest& view) {
  const v1::Frame& frame = view.frame();
  v1::View details;
  if (view.has_angle_degrees()) details.set_angle_degrees(view.angle_degrees());
  if (view.has_elevation_degrees()) details.set_elevation_degrees(view.elevation_degrees());
  if (frame.has_depth_scale()) details.mutable_frame()->set_depth_scale(frame.depth_scale());
  if (frame.has_camera()) *details.mutable_frame()->mutable_camera() = frame.camera();
  if (frame.has_up()) *details.mutable_frame()->mutable_up() = frame.up();
  if (view.region().has_box()) *details.mutable_region()->mutable_box() = view.region().box();
  return details;
}

}  // namespace

PackedView PackedView::Of(const v1::AddObjectsRequest& view, const cv::Rect& bounds) {
  PackedView packed{.instance = view.instance(),
                    .category = view.category(),
                    .image = Pack(true, view.frame().image()),
                    .depth = Pack(view.frame().has_depth(), view.frame().depth()),
                    .mask = Pack(view.region().has_mask(), view.region().mask()),
                    .details = Details(view)};
  packed.region_key = absl::StrFormat("%dx%d+%d+%d %s", bounds.width, bounds.height, bounds.x,
                                      bounds.y, packed.mask.checksum);
  return packed;
}

v1::View UpdatedDetails(v1::View stored, const PackedView& update) {
  // Merging goes field by field and skips zeros, but these are replaced whole.
  if (update.details.frame().has_camera()) stored.mutable_frame()->clear_camera();
  if (update.details.frame().has_up()) stored.mutable_frame()->clear_up();
  if (update.details.region().has_box()) stored.mutable_region()->clear_box();
  // A scale belongs to the depth that it came with.
  if (!update.depth.checksum.empty() && stored.has_frame()) {
    stored.mutable_frame()->clear_depth_scale();
  }
  stored.MergeFrom(update.details);
  return stored;
}

}  // namespace whatsit::server
