#pragma once

#include <cstdint>

// The inner loops of recognition, compiled for every vector instruction set and chosen at run time.
// All run on the calling thread. Matrices are row-major; pointers need no alignment.
namespace whatsit::kernels {

// Lengths marked "padded" must be multiples of this, the number of floats in the widest vector.
inline constexpr int kPadding = 16;

template <typename T>
struct Rows {
  T* data;
  int stride;  // From one row to the next, in elements.
};

// c = a b, for an m x k `a` and a k x n `b` (n padded) that fit in cache. Unlike a library's
// product it packs nothing, so it is at full speed from a few rows on.
void MultiplySmall(Rows<const float> a, Rows<const float> b, Rows<float> c, int m, int k, int n);

// dots[r] = the dot product of `vector` with row r of a rows x cols matrix.
void Dots(const float* matrix, int rows, int cols, const float* vector, float* dots);
void Dots(const int8_t* matrix, int rows, int cols, const float* vector, float* dots);

// y += scale x.
void AddScaled(const float* x, float scale, int count, float* y);

// Row r of `out` = weights[r] times row indices[r] of `table`. Rows are kPadding floats long.
void LookUpRows(const float* table, const uint8_t* indices, const float* weights, int rows,
                float* out);

// x = 2^x, to a relative error of 1e-5; 0 below -60, so that no later product is denormal. Padded.
void Exp2(float* x, int count);

// x = sign(x) sqrt(|x|). Padded.
void SignedRoot(float* x, int count);

}  // namespace whatsit::kernels
