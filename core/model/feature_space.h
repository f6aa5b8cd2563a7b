#pragma once

#include <memory>
#include <vector>

#include "core/features/backbone.h"
#include "core/features/describer.h"
#include "core/model/embedders.h"
#include "core/model/gallery.h"

namespace whatsit {

// What a full training learns about pictures in general. Warm updates keep it, and with it the
// features of every view that they have seen.
struct FeatureSpace {
  int tier_count() const { return embedders.tier_count(); }

  // In the fast tier.
  Embedding Embed(const Crop& crop) const { return embedders.fast.Embed(describer.Describe(crop)); }

  // The backbone's vector; empty if there is no backbone.
  absl::StatusOr<Vector> LearnedVector(const Cutout& cutout) const {
    return backbone ? backbone->Embed(cutout) : Vector();
  }

  Describer describer;
  // Null unless `embedders` has a learned one.
  std::shared_ptr<const Backbone> backbone;
  Embedders embedders;
  std::vector<Decoys> decoys;  // By tier.
  // Method::kLai: no colour, no disturbed copies, no sketches and no manifolds.
  bool lai = false;
};

}  // namespace whatsit
