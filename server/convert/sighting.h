#pragma once

#include "absl/status/statusor.h"
#include "core/image/frame.h"
#include "whatsit/v1/image.pb.h"

// From the API's pictures to the engine's. Failures are InvalidArgument, and name the faulty part.

namespace whatsit::server {

// Checks and decodes a frame. The picture's transparency, if it has any, is the result's mask.
absl::StatusOr<Sighting> DecodeFrame(const v1::Frame& frame);

// One region of a decoded frame, whose pixels it shares. The region's mask replaces the frame's.
// Whether the region fits the picture is for RegionBounds to say.
absl::StatusOr<Sighting> SelectRegion(Sighting whole, const v1::Region& region);

// Both steps.
absl::StatusOr<Sighting> DecodeSighting(const v1::Frame& frame, const v1::Region& region);

}  // namespace whatsit::server
