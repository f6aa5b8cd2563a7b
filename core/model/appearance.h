#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/features/embedder.h"
#include "core/features/relief.h"
#include "core/features/sketch.h"

namespace whatsit {

// What identity is judged by.
struct Observation {
  Embedding embedding;
  Sketch sketch;
  std::optional<Relief> relief;
};

struct ViewMatch {
  int view = 0;
  float cosine = 0;
  // Between that view and the closest other one: how fast the object changes there.
  float spacing_cosine = 0;
  // The best SketchAgreement among the closest few views; 0 if none were compared.
  float agreement = 0;
};

using SharedSketches = std::shared_ptr<const std::vector<Sketch>>;

// How one object looks from all its taught sides, in one tier. Immutable; safe to share.
struct Appearance {
  // An embedding of zeros is a view that is left out.
  static Appearance Fit(std::span<const Embedding> views, SharedSketches sketches);

  Appearance() = default;
  Appearance(QuantisedMatrix view_identities, QuantisedMatrix view_kinds, QuantisedMatrix axes,
             SharedSketches view_sketches);

  Embedding EmbeddingOf(int view) const { return {identities.Row(view), kinds.Row(view)}; }

  // From 0 to 1: the length of the part of `identity` that a small combination of the views
  // explains, sqrt(k^T (K + r I)^-1 k) for its cosines k with the views and their own cosines K.
  // Unlike the cosine with the nearest view, it stays high between views, and so tells a new side
  // of this object from a look-alike.
  float Similarity(const Vector& identity) const;

  ViewMatch ClosestView(const Observation& observation, bool compare_sketches) const;

  // One row per view.
  QuantisedMatrix identities;
  QuantisedMatrix kinds;
  Vector mean_kind;
  // The views' principal axes, scaled so that Similarity is the length of a product with them.
  // The first points towards the views.
  QuantisedMatrix span;
  // One per view, or none. Never null.
  SharedSketches sketches;
};

}  // namespace whatsit
