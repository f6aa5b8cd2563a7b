#pragma once

#include <optional>
#include <span>

#include "core/math/matrix.h"

namespace whatsit {

// What speaks for and against one object being the one in a picture.
struct Evidence {
  // Appearance::Similarity, and the highest for any other object or decoy.
  float similarity = 0;
  float rival_similarity = 0;
  // The cosine with its category's kind, and the highest for any other category.
  float affinity = 0;
  float rival_affinity = 0;
  // As in ViewMatch.
  float view_cosine = 0;
  float spacing_cosine = 0;
  float agreement = 0;
  // As in Embedding. It tells a poor picture of a taught object from a good one of a stranger.
  float damage = 0;
  // As in ReliefError. Absent unless the picture's depth was compared with the object's.
  std::optional<float> scale_error;
};

// A picture whose truth is known, put to a model that has not learned from it.
struct Trial {
  // For the model's first candidate.
  Evidence evidence;
  bool instance_right = false;
  bool category_right = false;
  // False if the candidate stands alone.
  bool has_category = false;
  bool stranger = false;
  // A stranger whose whole category is missing.
  bool strange_category = false;
  bool disturbed = false;
};

// Turns evidence into probabilities, by logistic regressions. A clean picture must match closely,
// and a disturbed one cannot, so each has its own; the picture's damage says how to mix the two.
struct Calibration {
  // The rows of `coefficients`.
  enum Regression { kIsDisturbed, kInstanceIfClean, kInstanceIfDisturbed, kCategory, kRegressions };
  static constexpr int kTerms = 6;

  // `taught` are trials on the user's objects, of which there are `object_count`. `prior` are
  // trials on rendered ones, which count for more the fewer those are. Both are weighted as if
  // `stranger_share` of all pictures showed a stranger.
  static Calibration Fit(std::span<const Trial> taught, int object_count,
                         std::span<const Trial> prior, float stranger_share);

  float InstanceProbability(const Evidence& evidence) const;
  // That the category is right, given that the instance is not.
  float CategoryProbability(const Evidence& evidence) const;

  // kRegressions x kTerms.
  Matrix coefficients;
};

// Those of one tier. Depth settles what colour leaves open, so the same evidence means more with
// it.
struct Calibrations {
  const Calibration& For(const Evidence& evidence) const {
    return evidence.scale_error ? with_depth : by_colour;
  }

  Calibration by_colour;
  Calibration with_depth;
};

}  // namespace whatsit
