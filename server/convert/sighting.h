#pragma once

#include <cstdint>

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

// How many pixels decoding a frame and its regions will hold at once, told from the images'
// headers. An image that decoding will refuse counts for nothing.
class PixelTally {
 public:
  explicit PixelTally(const v1::Frame& frame);

  void Add(const v1::Region& region);

  // A decoded mask takes about an eighth of a picture's memory, but as much while it is decoded.
  int64_t total() const { return largest_ + depth_ + masks_ / 8; }

 private:
  int64_t largest_;
  int64_t depth_;
  int64_t masks_ = 0;
};

}  // namespace whatsit::server
