#pragma once

#include "core/features/describer.h"
#include "core/model/gallery.h"

namespace whatsit {

// What a full training learns about pictures in general. Warm updates keep it, and with it the
// features of every view that they have seen.
struct FeatureSpace {
  Embedding Embed(const Crop& crop) const { return embedder.Embed(describer.Describe(crop)); }

  Describer describer;
  Embedder embedder;
  Decoys decoys;
  // Method::kLai: no colour, no disturbed copies, no sketches and no manifolds.
  bool lai = false;
};

}  // namespace whatsit
