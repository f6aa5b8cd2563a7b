#pragma once

#include <cstdint>

// The per-pixel loops of the kernel descriptors, for every vector instruction set. Each reads a
// square plane of `side` pixels (a multiple of kernels::kPadding) with a border of one more pixel
// all round, and writes a code and a weight per pixel.
namespace whatsit::kernels {

// The direction of the central-difference gradient, in 256 steps from +x towards +y, and the root
// of its length.
void Gradients(const float* bordered, int side, uint8_t* directions, float* weights);

// The local binary pattern, whose bits are the neighbours that are brighter, clockwise from the top
// left, and the root of twice the standard deviation of the nine pixels.
void Patterns(const float* bordered, int side, uint8_t* patterns, float* weights);

}  // namespace whatsit::kernels
