#pragma once

#include "core/features/pixel_attributes.h"

namespace whatsit {

// Patches are a quarter of the crop wide and overlap by three quarters, so 13 fit side by side.
inline constexpr int kPatchesPerSide = 13;
// A pixel's position in its patch is described on a 3 x 3 basis.
inline constexpr int kPositionsPerSide = 3;

// One kernel descriptor per patch, row by row (Bo, Ren and Fox 2010):
//
//   F(P) = 1/n(P)  sum over z in P of  phi_position(z) (x) w(z) phi(z).
//
// F(P) . F(Q) is then the match kernel: the sum over all pairs of pixels of their weights, their
// attribute kernel and the position kernel exp(-3 |z - z'|^2), with a patch's side as the unit.
// n(P) is the number of pixels, times sqrt(0.01 + their mean energy) if they have one.
Matrix KernelDescriptors(const PixelAttributes& pixels);

// The number of columns in an attribute's descriptors.
inline int DescriptorSize(Attribute attribute) {
  return kPositionsPerSide * kPositionsPerSide * AttributeChannels(attribute);
}

}  // namespace whatsit
