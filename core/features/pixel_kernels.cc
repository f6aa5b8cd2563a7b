#include "core/features/pixel_kernels.h"

#include "core/math/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/pixel_kernels.cc"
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

// Rounds, and keeps the low eight bits.
HWY_INLINE void StoreCodes(Vec codes, uint8_t* to) {
  const hn::Rebind<uint8_t, Floats> bytes;
  const auto whole = hn::And(hn::NearestInt(codes), hn::Set(hn::RebindToSigned<Floats>(), 255));
  hn::StoreU(hn::DemoteTo(bytes, whole), bytes, to);
}

// atan2 in 256ths of a turn, to a fifth of one: a parabola on the first octant, then reflections.
HWY_INLINE Vec Direction(Vec dx, Vec dy) {
  const Vec across = hn::Abs(dx);
  const Vec down = hn::Abs(dy);
  const Vec ratio =
      hn::Div(hn::Min(across, down), hn::Add(hn::Max(across, down), hn::Set(kD, 1e-12F)));
  Vec steps = hn::Mul(ratio, hn::NegMulAdd(hn::Set(kD, 11.12F), ratio, hn::Set(kD, 43.12F)));
  steps = hn::IfThenElse(hn::Gt(down, across), hn::Sub(hn::Set(kD, 64), steps), steps);
  steps = hn::IfThenElse(hn::Lt(dx, hn::Zero(kD)), hn::Sub(hn::Set(kD, 128), steps), steps);
  return hn::CopySignToAbs(steps, dy);
}

}  // namespace

void Gradients(const float* bordered, int side, uint8_t* directions, float* weights) {
  const int stride = side + 2;
  for (int i = 0; i < side * side; i += kLanes) {
    const float* centre = bordered + (i / side + 1) * stride + i % side + 1;
    const Vec dx = hn::Sub(hn::LoadU(kD, centre + 1), hn::LoadU(kD, centre - 1));
    const Vec dy = hn::Sub(hn::LoadU(kD, centre + stride), hn::LoadU(kD, centre - stride));
    StoreCodes(Direction(dx, dy), directions + i);
    hn::StoreU(hn::Sqrt(hn::Sqrt(hn::MulAdd(dx, dx, hn::Mul(dy, dy)))), kD, weights + i);
  }
}

void Patterns(const float* bordered, int side, uint8_t* patterns, float* weights) {
  const int stride = side + 2;
  const int neighbours[] = {-stride - 1, -stride, -stride + 1, 1,
                            stride + 1,  stride,  stride - 1,  -1};
  for (int i = 0; i < side * side; i += kLanes) {
    const float* centre = bordered + (i / side + 1) * stride + i % side + 1;
    Vec code = hn::Zero(kD);
    Vec sum = hn::Zero(kD);
    Vec squares = hn::Zero(kD);
    for (int bit = 0; bit < 8; ++bit) {
      const Vec rise = hn::Sub(hn::LoadU(kD, centre + neighbours[bit]), hn::LoadU(kD, centre));
      code = hn::Add(code, hn::IfThenElseZero(hn::Gt(rise, hn::Zero(kD)), hn::Set(kD, 1 << bit)));
      sum = hn::Add(sum, rise);
      squares = hn::MulAdd(rise, rise, squares);
    }
    StoreCodes(code, patterns + i);
    const Vec scatter = hn::NegMulAdd(hn::Mul(sum, hn::Set(kD, 1.F / 9)), sum, squares);
    const Vec four_variances = hn::Mul(hn::ZeroIfNegative(scatter), hn::Set(kD, 4.F / 9));
    hn::StoreU(hn::Sqrt(hn::Sqrt(four_variances)), kD, weights + i);
  }
}

}  // namespace whatsit::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace whatsit::kernels {

HWY_EXPORT(Gradients);
HWY_EXPORT(Patterns);

void Gradients(const float* bordered, int side, uint8_t* directions, float* weights) {
  HWY_DYNAMIC_DISPATCH(Gradients)(bordered, side, directions, weights);
}

void Patterns(const float* bordered, int side, uint8_t* patterns, float* weights) {
  HWY_DYNAMIC_DISPATCH(Patterns)(bordered, side, patterns, weights);
}

}  // namespace whatsit::kernels
#endif
