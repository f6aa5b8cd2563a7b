#pragma once

#include <cstdint>

// The inner loops of a scan, compiled for every vector instruction set and chosen at run time.
namespace whatsit::kernels {

// Lengths here are multiples of this.
inline constexpr int kScanRun = 256;
// Responses run from 0 to this, so that 16 of them add up within a byte.
inline constexpr int kMaxResponse = 15;

// out[i] = base[i] - rate |tone - (bands[0][i], bands[1][i], bands[2][i])|^2, rounded and clamped
// to the range of a response.
void ColourResponses(const float* const* bands, const float* base, const float* tone, float rate,
                     int length, uint8_t* out);

// For each i below kScanRun, sums responses[offsets[p] + i] over the `count` probes p, a multiple
// of 16 up to 128. Where that, less `handicap`, exceeds best[i], it replaces it, and `label`
// replaces labels[i].
void KeepBestSums(const uint8_t* responses, const int32_t* offsets, int count, int16_t handicap,
                  int16_t label, int16_t* best, int16_t* labels);

}  // namespace whatsit::kernels
