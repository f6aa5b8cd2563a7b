#pragma once

#include <array>
#include <cstdint>

#include "core/search/view_template.h"

namespace whatsit {

// A frame is scanned in cells of 2 x 2 pixels of a pyramid level. Each cell has a response in each
// of many planes: first those for an edge in one direction at one of its four pixels, and then
// those for the colours of a lattice.
inline constexpr int kEdgeDirections = 8;
inline constexpr int kEdgePlanes = 4 * kEdgeDirections;
inline constexpr int kLatticeSide = 13;
inline constexpr int kLatticeLightnesses = 7;
inline constexpr int kResponsePlanes =
    kEdgePlanes + kLatticeLightnesses * kLatticeSide * kLatticeSide;

// The colour that a plane after the edge planes responds to.
Tone ToneOfPlane(int plane);

// One thing to look for, so many cells from a window's centre.
struct Probe {
  uint16_t plane = 0;
  int8_t x = 0;
  int8_t y = 0;
};

inline constexpr int kProbes = 64;
inline constexpr int kMaxProbeReach = kTemplateSide / 4;

// A view boiled down to a few of its colours and edges. A window's score is the sum of their
// responses, as in LINE-2D (Hinterstoisser et al. 2012).
struct Stencil {
  static Stencil Of(const ViewTemplate& view);

  std::array<Probe, kProbes> probes;
  // Taken off the sum. A thin object has few independent probes, and matches by chance more often.
  int16_t handicap = 0;
};

}  // namespace whatsit
