#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/features/codebook.h"

namespace whatsit {

// Describes a crop by several attributes side by side. Immutable; safe to share.
class Describer {
 public:
  static Describer Fit(std::span<const Attribute> attributes, std::span<const Crop> crops,
                       const Random& random);

  explicit Describer(std::vector<Codebook> codebooks) : codebooks_(std::move(codebooks)) {}

  const std::vector<Codebook>& codebooks() const { return codebooks_; }
  int size() const;

  Vector Describe(const Crop& crop) const;

 private:
  std::vector<Codebook> codebooks_;
};

}  // namespace whatsit
