#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/appearance.h"
#include "core/model/calibration.h"
#include "core/model/reliefs.h"

namespace whatsit {

// Rendered objects that no answer may name. They give a picture something else to resemble, so that
// a margin means the same with one taught object as with thousands.
struct Decoys {
  // `categories` are by object.
  static Decoys Of(std::span<const Appearance* const> appearances, std::span<const int> categories);

  QuantisedMatrix identities;  // One row per view.
  QuantisedMatrix kinds;       // One row per category.
};

struct Hypothesis {
  int object = 0;
  int view = 0;
  Evidence evidence;
};

// The objects that a picture is compared with, in one tier.
struct Gallery {
  static constexpr int kNoCategory = -1;

  // Rescores `objects` against each other, and returns at most `count` of them, best first. Their
  // evidence takes no account of `absent_category`.
  std::vector<Hypothesis> Rank(const Observation& observation, std::span<const int> objects,
                               int count, int absent_category = kNoCategory) const;

  // By object. The appearances and reliefs belong to the caller.
  std::vector<const Appearance*> appearances;
  std::vector<const Reliefs*> reliefs;
  std::vector<int> categories;
  // Of all objects.
  int view_count = 0;
  // By category: the mean kind of its views, of unit length.
  QuantisedMatrix kinds;
  Decoys decoys;
};

// Numbers the categories in order of appearance. An empty name gets a number of its own each time.
std::vector<int> NumberCategories(std::span<const std::string> names);

// Gallery::kinds, from each object's appearance and category.
QuantisedMatrix CategoryKinds(std::span<const Appearance* const> appearances,
                              std::span<const int> categories);

}  // namespace whatsit
