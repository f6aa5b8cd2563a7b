#include "core/search/scan.h"

#include <bitset>
#include <functional>

#include "core/search/look_alikes.h"
#include "core/search/responses.h"
#include "core/search/scan_kernels.h"

namespace whatsit {
namespace {

// The scan takes time in proportion to this, up to a third of a search.
constexpr int kMaxGroups = 1024;
constexpr float kFullSum = kProbes * kernels::kMaxResponse;

bool IsPeak(const int16_t* sum, int stride) {
  return std::ranges::all_of(std::array{-stride, -1, 1, stride},
                             [&](int step) { return *sum >= sum[step]; });
}

int SumAt(const Responses& responses, const Stencil& stencil, int cell) {
  int sum = -stencil.handicap;
  for (const Probe& probe : stencil.probes)
    sum += responses.data()[responses.OffsetOf(probe) + cell];
  return sum;
}

}  // namespace

Scanner::Scanner(std::span<const Sketch* const> sketches) {
  std::bitset<kResponsePlanes> probed;
  for (const LookAlikes& alikes : GroupLookAlikes(sketches, kMaxGroups)) {
    std::vector<View>& group = groups_.emplace_back();
    view_count_ += static_cast<int>(alikes.size());
    for (const Sketch* sketch : alikes) {
      const ViewTemplate view(*sketch);
      group.push_back({sketch, Stencil::Of(view), view.sides});
      for (const Probe& probe : group.back().stencil.probes) probed.set(probe.plane);
    }
  }
  for (int plane = kEdgePlanes; plane < kResponsePlanes; ++plane) {
    if (probed[plane]) colour_planes_.push_back(plane);
  }
}

std::vector<Lead> Scanner::Scan(std::span<const PyramidLevel> pyramid) const {
  // Objects score well above this.
  constexpr float kMinScore = 0.42F;
  // Small windows are many, so more of them match by chance.
  constexpr float kBonusPerOctave = 0.035F;
  std::vector<Lead> leads;
  for (const PyramidLevel& level : pyramid) {
    const auto [width, height] = level.pixel_size;
    const float bonus = kBonusPerOctave * std::log2(width / pyramid[0].pixel_size.x);
    const Responses responses(level.tones, colour_planes_);
    std::vector<Peak> peaks = FindPeaks(responses, cvRound((kMinScore - bonus) * kFullSum));
    TryLookAlikes(responses, peaks);
    for (const Peak& peak : peaks) {
      const int row = peak.cell / responses.stride();
      const int column = peak.cell % responses.stride();
      const Overlay window{{2 * column * width, 2 * row * height}, {width, 0, 0, height}};
      leads.push_back({peak.view->sketch, window, window.Bounds(peak.view->sides),
                       peak.sum / kFullSum + bonus});
    }
  }
  return leads;
}

std::vector<Scanner::Peak> Scanner::FindPeaks(const Responses& responses, int min_sum) const {
  std::vector<int32_t> offsets(groups_.size() * kProbes);
  auto offset = offsets.begin();
  for (const std::vector<View>& group : groups_) {
    for (const Probe& probe : group[0].stencil.probes) *offset++ = responses.OffsetOf(probe);
  }
  std::vector<int16_t> sums(responses.length());
  std::vector<int16_t> winners(responses.length());
  // Run by run, so that the responses that all stencils read stay in cache.
  for (int first = 0; first < responses.length(); first += kernels::kScanRun) {
    for (size_t group = 0; group < groups_.size(); ++group) {
      kernels::KeepBestSums(responses.data() + first, &offsets[group * kProbes], kProbes,
                            groups_[group][0].stencil.handicap, group, &sums[first],
                            &winners[first]);
    }
  }
  std::vector<Peak> peaks;
  for (int y = 1; y < responses.cells().height - 1; ++y) {
    for (int x = 1; x < responses.cells().width; ++x) {
      const int cell = y * responses.stride() + x;
      if (sums[cell] < min_sum || !IsPeak(&sums[cell], responses.stride())) continue;
      peaks.push_back({cell, winners[cell], groups_[winners[cell]].data(), sums[cell]});
    }
  }
  return peaks;
}

// From the best peak down, for as many tries as the level has cells.
void Scanner::TryLookAlikes(const Responses& responses, std::vector<Peak>& peaks) const {
  std::ranges::stable_sort(peaks, std::greater(), &Peak::sum);
  int tries = responses.length();
  for (Peak& peak : peaks) {
    for (const View& view : std::span(groups_[peak.group]).subspan(1)) {
      if (--tries < 0) return;
      const int sum = SumAt(responses, view.stencil, peak.cell);
      if (sum > peak.sum) peak = {peak.cell, peak.group, &view, sum};
    }
  }
}

}  // namespace whatsit
