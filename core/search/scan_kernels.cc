#include "core/search/scan_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/search/scan_kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace whatsit::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void ColourResponses(const float* const* bands, const float* base, const float* tone, float rate,
                     int length, uint8_t* out) {
  constexpr hn::CappedTag<float, 16> kFloats;
  constexpr hn::Rebind<uint8_t, decltype(kFloats)> kBytes;
  const float* const planes[] = {bands[0], bands[1], bands[2]};
  const float wanted[] = {tone[0], tone[1], tone[2]};
  for (int i = 0; i < length; i += hn::Lanes(kFloats)) {
    auto distance = hn::Zero(kFloats);
#pragma GCC unroll 3
    for (int band = 0; band < 3; ++band) {
      const auto step =
          hn::Sub(hn::LoadU(kFloats, planes[band] + i), hn::Set(kFloats, wanted[band]));
      distance = hn::MulAdd(step, step, distance);
    }
    const auto response =
        hn::NegMulAdd(distance, hn::Set(kFloats, rate), hn::LoadU(kFloats, base + i));
    const auto capped = hn::Min(response, hn::Set(kFloats, kMaxResponse));
    hn::StoreU(hn::DemoteTo(kBytes, hn::NearestInt(capped)), kBytes, out + i);
  }
}

void KeepBestSums(const uint8_t* responses, const int32_t* offsets, int count, int16_t handicap,
                  int16_t label, int16_t* best, int16_t* labels) {
  constexpr hn::CappedTag<uint8_t, 64> kBytes;
  constexpr hn::CappedTag<int16_t, 32> kWords;
  constexpr hn::Rebind<uint8_t, decltype(kWords)> kNarrow;
  constexpr int kLanes = hn::MaxLanes(kBytes);
  constexpr int kVectors = 4;
  constexpr int kGroup = 16;
  constexpr int kMaxGroups = 8;
  const int groups = count / kGroup;

  HWY_ALIGN uint8_t partial[kMaxGroups][kScanRun];
  for (int group = 0; group < groups; ++group, offsets += kGroup) {
    for (int i = 0; i < kScanRun; i += kVectors * kLanes) {
      hn::Vec<decltype(kBytes)> sums[kVectors];
#pragma GCC unroll 4
      for (auto& sum : sums) sum = hn::Zero(kBytes);
      for (int probe = 0; probe < kGroup; ++probe) {
        const uint8_t* from = responses + offsets[probe] + i;
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v)
          sums[v] = hn::Add(sums[v], hn::LoadU(kBytes, from + v * kLanes));
      }
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v)
        hn::Store(sums[v], kBytes, partial[group] + i + v * kLanes);
    }
  }
  for (int i = 0; i < kScanRun; i += hn::Lanes(kWords)) {
    auto sum = hn::Set(kWords, -handicap);
    for (int group = 0; group < groups; ++group)
      sum = hn::Add(sum, hn::PromoteTo(kWords, hn::Load(kNarrow, partial[group] + i)));
    const auto before = hn::LoadU(kWords, best + i);
    hn::StoreU(hn::Max(sum, before), kWords, best + i);
    hn::StoreU(
        hn::IfThenElse(hn::Gt(sum, before), hn::Set(kWords, label), hn::LoadU(kWords, labels + i)),
        kWords, labels + i);
  }
}

}  // namespace whatsit::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace whatsit::kernels {

HWY_EXPORT(ColourResponses);
HWY_EXPORT(KeepBestSums);

void ColourResponses(const float* const* bands, const float* base, const float* tone, float rate,
                     int length, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(ColourResponses)(bands, base, tone, rate, length, out);
}

void KeepBestSums(const uint8_t* responses, const int32_t* offsets, int count, int16_t handicap,
                  int16_t label, int16_t* best, int16_t* labels) {
  HWY_DYNAMIC_DISPATCH(KeepBestSums)(responses, offsets, count, handicap, label, best, labels);
}

}  // namespace whatsit::kernels
#endif
