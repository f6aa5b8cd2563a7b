#pragma once

#include "core/image/crop.h"
#include "core/math/matrix.h"

namespace whatsit {

// The side of the crops that all descriptors are computed from.
inline constexpr int kCropSide = 64;

// What a kernel descriptor compares pixels by (Bo, Ren and Fox 2010). The numbers are stored.
enum class Attribute {
  kGradient = 0,  // The direction of the brightness gradient.
  kPattern = 1,   // The local binary pattern.
  kColour = 2,
  kOutline = 3,  // The direction of the mask's edge.
};

// An attribute at every pixel z of a square picture, row by row.
struct PixelAttributes {
  int side = 0;
  // w(z) phi(z): the pixel's weight times the feature map of the attribute's kernel.
  Matrix features;
  // w(z)^2, for normalising a patch's contrast. Empty if that is not wanted.
  Vector energy;
};

// `crop` is kCropSide pixels wide. Pixels count as far as the object covers them. Colour and
// outline vary slowly, and are measured at half that size.
PixelAttributes MeasureAttribute(const Crop& crop, Attribute attribute);

// Gradient and pattern of any square plane with a border of one pixel, such as one of depth. Its
// side without that is a multiple of 16, and at most kCropSide.
PixelAttributes MeasureGradients(const Matrix& bordered);
PixelAttributes MeasurePatterns(const Matrix& bordered);

// The number of columns in the attribute's `features`.
int AttributeChannels(Attribute attribute);

}  // namespace whatsit
