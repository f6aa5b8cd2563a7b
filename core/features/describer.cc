#include "core/features/describer.h"

#include "core/base/parallel.h"

namespace whatsit {

Describer Describer::Fit(std::span<const Attribute> attributes, std::span<const Crop> crops,
                         const Random& random) {
  return Describer(ParallelMap(attributes.size(), [&](int i) {
    return Codebook::Fit(attributes[i], crops, random.Fork(i));
  }));
}

int Describer::size() const {
  int total = 0;
  for (const Codebook& codebook : codebooks_) total += codebook.size();
  return total;
}

Vector Describer::Describe(const Crop& crop) const {
  Vector description(size());
  int at = 0;
  for (const Codebook& codebook : codebooks_) {
    description.segment(at, codebook.size()) = codebook.Describe(crop);
    at += codebook.size();
  }
  return description;
}

}  // namespace whatsit
