#pragma once

#include <span>

#include "core/base/random.h"
#include "core/features/gaussian_basis.h"
#include "core/features/pixel_attributes.h"

namespace whatsit {

// Turns a crop's kernel descriptors of one attribute into one vector, by an Efficient Match Kernel
// (Bo and Sminchisescu 2009): the mean of the descriptors' Gaussian feature maps over the whole
// crop and over its four soft quarters. Finer cells were no better at telling objects apart.
// Immutable; safe to share.
class Codebook {
 public:
  struct Parts {
    Attribute attribute = Attribute::kGradient;
    // DescriptorSize rows: reduces a descriptor to a few dimensions with a total variance of 1.
    Matrix axes;
    // The basis points, in those dimensions, and the rate of the Gaussian kernel between them.
    Matrix words;
    float gamma = 1;
  };

  // Learns axes by principal components and words by k-means, from patches of `crops`.
  static Codebook Fit(Attribute attribute, std::span<const Crop> crops, Random random);

  // Whether the sizes agree, as the constructor needs.
  static bool IsValid(const Parts& parts);
  explicit Codebook(Parts parts);

  const Parts& parts() const { return parts_; }
  int size() const;

  // `size` numbers, under a signed square root and of unit length.
  Vector Describe(const Crop& crop) const;

 private:
  Parts parts_;
  GaussianBasis basis_;
};

}  // namespace whatsit
