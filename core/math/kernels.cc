#include "core/math/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/math/kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace whatsit::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kPadding>;
using Vec = hn::Vec<Floats>;
constexpr Floats kD;
constexpr int kLanes = hn::MaxLanes(kD);

// A tile of the product, held in registers: kRows rows of kVectors vectors.
template <int kRows, int kVectors>
HWY_INLINE void MultiplyTile(Rows<const float> a, Rows<const float> b, Rows<float> c, int k) {
  Vec sums[kRows * kVectors];
#pragma GCC unroll 32
  for (Vec& sum : sums) sum = hn::Zero(kD);
  for (int i = 0; i < k; ++i, ++a.data, b.data += b.stride) {
#pragma GCC unroll 32
    for (int s = 0; s < kRows * kVectors; ++s) {
      sums[s] = hn::MulAdd(hn::Set(kD, a.data[s / kVectors * ptrdiff_t{a.stride}]),
                           hn::LoadU(kD, b.data + s % kVectors * kLanes), sums[s]);
    }
  }
#pragma GCC unroll 32
  for (int s = 0; s < kRows * kVectors; ++s) {
    hn::StoreU(sums[s], kD, c.data + s / kVectors * c.stride + s % kVectors * kLanes);
  }
}

// A strip of columns, in tiles of kRows rows and then in lower ones.
template <int kRows, int kVectors>
void MultiplyStrip(Rows<const float> a, Rows<const float> b, Rows<float> c, int m, int k) {
  for (; m >= kRows; m -= kRows, a.data += kRows * a.stride, c.data += kRows * c.stride) {
    MultiplyTile<kRows, kVectors>(a, b, c, k);
  }
  if constexpr (kRows > 1) MultiplyStrip<(kRows + 1) / 2, kVectors>(a, b, c, m, k);
}

template <int kVectors>
void MultiplyStrips(Rows<const float> a, Rows<const float> b, Rows<float> c, int m, int k, int n) {
  constexpr int kWidth = kVectors * kLanes;
  for (; n >= kWidth; n -= kWidth, b.data += kWidth, c.data += kWidth) {
    MultiplyStrip<6, kVectors>(a, b, c, m, k);
  }
  if constexpr (kVectors > 1) MultiplyStrips<kVectors - 1>(a, b, c, m, k, n);
}

HWY_INLINE Vec LoadFloats(const float* from) { return hn::LoadU(kD, from); }

HWY_INLINE Vec LoadFloats(const int8_t* from) {
  const auto bytes = hn::LoadU(hn::Rebind<int8_t, Floats>(), from);
  return hn::ConvertTo(kD, hn::PromoteTo(hn::RebindToSigned<Floats>(), bytes));
}

// Several rows at once share the loads of `vector` and hide the latency of the additions.
template <int kRows, typename T>
void DotRows(const T* matrix, int rows, ptrdiff_t cols, const float* vector, float* dots) {
  for (; rows >= kRows; rows -= kRows, matrix += kRows * cols, dots += kRows) {
    Vec sums[kRows];
#pragma GCC unroll 8
    for (Vec& sum : sums) sum = hn::Zero(kD);
    int i = 0;
    for (; i + kLanes <= cols; i += kLanes) {
#pragma GCC unroll 8
      for (int r = 0; r < kRows; ++r) {
        sums[r] = hn::MulAdd(LoadFloats(matrix + r * cols + i), LoadFloats(vector + i), sums[r]);
      }
    }
#pragma GCC unroll 8
    for (int r = 0; r < kRows; ++r) {
      dots[r] = hn::GetLane(hn::SumOfLanes(kD, sums[r]));
      for (int j = i; j < cols; ++j) dots[r] += matrix[r * cols + j] * vector[j];
    }
  }
  if constexpr (kRows > 1) DotRows<kRows / 2>(matrix, rows, cols, vector, dots);
}

}  // namespace

void MultiplySmall(Rows<const float> a, Rows<const float> b, Rows<float> c, int m, int k, int n) {
  // AVX-512 has 32 registers, and the other sets 16.
  MultiplyStrips<kLanes == 16 ? 4 : 2>(a, b, c, m, k, n);
}

void FloatDots(const float* matrix, int rows, int cols, const float* vector, float* dots) {
  DotRows<8>(matrix, rows, cols, vector, dots);
}

void ByteDots(const int8_t* matrix, int rows, int cols, const float* vector, float* dots) {
  DotRows<8>(matrix, rows, cols, vector, dots);
}

void AddScaled(const float* x, float scale, int count, float* y) {
  int i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    hn::StoreU(hn::MulAdd(hn::Set(kD, scale), LoadFloats(x + i), LoadFloats(y + i)), kD, y + i);
  }
  for (; i < count; ++i) y[i] += scale * x[i];
}

void LookUpRows(const float* table, const uint8_t* indices, const float* weights, int rows,
                float* out) {
  for (int r = 0; r < rows; ++r, out += kPadding) {
    const float* row = table + indices[r] * kPadding;
    const Vec weight = hn::Set(kD, weights[r]);
    for (int i = 0; i < kPadding; i += kLanes)
      hn::StoreU(hn::Mul(weight, LoadFloats(row + i)), kD, out + i);
  }
}

// 2^x = 2^n 2^f: the whole part n goes into the exponent, and f in [-1/2, 1/2] into a polynomial.
void Exp2(float* x, int count) {
  const Vec least = hn::Set(kD, -60);
  for (int i = 0; i < count; i += kLanes) {
    const Vec value = hn::Max(LoadFloats(x + i), least);
    const auto whole = hn::NearestInt(value);
    const Vec f = hn::Sub(value, hn::ConvertTo(kD, whole));
    Vec power = hn::MulAdd(hn::Set(kD, 0.00957007F), f, hn::Set(kD, 0.05591786F));
    power = hn::MulAdd(power, f, hn::Set(kD, 0.24024745F));
    power = hn::MulAdd(power, f, hn::Set(kD, 0.69312181F));
    power = hn::MulAdd(power, f, hn::Set(kD, 0.99999926F));
    const auto bits =
        hn::Add(hn::BitCast(hn::RebindToSigned<Floats>(), power), hn::ShiftLeft<23>(whole));
    hn::StoreU(hn::IfThenElseZero(hn::Gt(value, least), hn::BitCast(kD, bits)), kD, x + i);
  }
}

void SignedRoot(float* x, int count) {
  for (int i = 0; i < count; i += kLanes) {
    const Vec value = LoadFloats(x + i);
    hn::StoreU(hn::CopySignToAbs(hn::Sqrt(hn::Abs(value)), value), kD, x + i);
  }
}

}  // namespace whatsit::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace whatsit::kernels {

HWY_EXPORT(MultiplySmall);
HWY_EXPORT(FloatDots);
HWY_EXPORT(ByteDots);
HWY_EXPORT(AddScaled);
HWY_EXPORT(LookUpRows);
HWY_EXPORT(Exp2);
HWY_EXPORT(SignedRoot);

void MultiplySmall(Rows<const float> a, Rows<const float> b, Rows<float> c, int m, int k, int n) {
  HWY_DYNAMIC_DISPATCH(MultiplySmall)(a, b, c, m, k, n);
}

void Dots(const float* matrix, int rows, int cols, const float* vector, float* dots) {
  HWY_DYNAMIC_DISPATCH(FloatDots)(matrix, rows, cols, vector, dots);
}

void Dots(const int8_t* matrix, int rows, int cols, const float* vector, float* dots) {
  HWY_DYNAMIC_DISPATCH(ByteDots)(matrix, rows, cols, vector, dots);
}

void AddScaled(const float* x, float scale, int count, float* y) {
  HWY_DYNAMIC_DISPATCH(AddScaled)(x, scale, count, y);
}

void LookUpRows(const float* table, const uint8_t* indices, const float* weights, int rows,
                float* out) {
  HWY_DYNAMIC_DISPATCH(LookUpRows)(table, indices, weights, rows, out);
}

void Exp2(float* x, int count) { HWY_DYNAMIC_DISPATCH(Exp2)(x, count); }

void SignedRoot(float* x, int count) { HWY_DYNAMIC_DISPATCH(SignedRoot)(x, count); }

}  // namespace whatsit::kernels
#endif
