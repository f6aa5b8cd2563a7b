#pragma once

#include <opencv2/core/types.hpp>
#include <string>

#include "core/model/chunk.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {

// A view in the parts that are stored. Packing takes the checksums, which is the slow part of
// storing, so it is done in parallel and before the transaction.
struct PackedView {
  // `bounds` are the view's RegionBounds.
  static PackedView Of(const v1::AddObjectsRequest& view, const cv::Rect& bounds);

  std::string instance;
  std::string category;
  // Serialised v1::Image messages. One that the view lacks has an empty checksum.
  Chunk image;
  Chunk depth;
  Chunk mask;
  // Equal for equal regions of one image.
  std::string region_key;
  // The angle, elevation, depth scale, camera, up vector and box.
  v1::View details;
};

// The details of a stored view once `update` has been added again: what that sets replaces the old
// value, and the rest is kept.
v1::View UpdatedDetails(v1::View stored, const PackedView& update);

}  // namespace whatsit::server
