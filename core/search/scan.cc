#include "core/search/scan.h"

#include <set>

#include "core/search/repertoire.h"
#include "core/search/responses.h"
#include "core/search/scan_kernels.h"

namespace whatsit {
namespace {

// The scan takes time in proportion to this, up to a third of a search.
constexpr int kMaxStencils = 1024;

// For each cell, the best of the stencils centred there.
struct BestStencils {
  std::vector<int16_t> scores;
  std::vector<int16_t> stencils;
};

BestStencils TryAll(std::span<const Stencil> stencils, const Responses& responses) {
  std::vector<int32_t> offsets(stencils.size() * kProbes);
  auto offset = offsets.begin();
  for (const Stencil& stencil : stencils) {
    for (const Probe& probe : stencil.probes) *offset++ = responses.OffsetOf(probe);
  }
  BestStencils best{std::vector<int16_t>(responses.length()),
                    std::vector<int16_t>(responses.length())};
  // Run by run, so that the responses that all stencils read stay in cache.
  for (int first = 0; first < responses.length(); first += kernels::kScanRun) {
    for (size_t i = 0; i < stencils.size(); ++i) {
      kernels::KeepBestSums(responses.data() + first, &offsets[i * kProbes], kProbes,
                            stencils[i].handicap, i, &best.scores[first], &best.stencils[first]);
    }
  }
  return best;
}

bool IsPeak(const int16_t* score, int stride) {
  return std::ranges::all_of(std::array{-stride, -1, 1, stride},
                             [&](int step) { return *score >= score[step]; });
}

}  // namespace

Scanner::Scanner(std::span<const Sketch* const> sketches)
    : sketches_(ChooseRepertoire(sketches, kMaxStencils)) {
  std::set<int> planes;
  for (const Sketch* sketch : sketches_) {
    const ViewTemplate view(*sketch);
    sides_.push_back(view.sides);
    for (const Probe& probe : stencils_.emplace_back(Stencil::Of(view)).probes)
      planes.insert(probe.plane);
  }
  colour_planes_.assign(planes.lower_bound(kEdgePlanes), planes.end());
}

std::vector<Lead> Scanner::Scan(std::span<const PyramidLevel> pyramid) const {
  // Small windows are many, so more of them match by chance.
  constexpr float kBonusPerOctave = 0.035F;
  std::vector<Lead> leads;
  for (const PyramidLevel& level : pyramid)
    ScanLevel(level, kBonusPerOctave * std::log2(level.pixel_size.x / pyramid[0].pixel_size.x),
              leads);
  return leads;
}

void Scanner::ScanLevel(const PyramidLevel& level, float bonus, std::vector<Lead>& leads) const {
  // Objects score well above this.
  constexpr float kMinScore = 0.42F;
  const Responses responses(level.tones, colour_planes_);
  const BestStencils best = TryAll(stencils_, responses);
  const auto [width, height] = level.pixel_size;
  for (int y = 1; y < responses.cells().height - 1; ++y) {
    for (int x = 1; x < responses.cells().width; ++x) {
      const int cell = y * responses.stride() + x;
      const float score = best.scores[cell] * (1.F / (kProbes * kernels::kMaxResponse)) + bonus;
      if (score < kMinScore || !IsPeak(&best.scores[cell], responses.stride())) continue;
      const int view = best.stencils[cell];
      const Overlay window{{2 * x * width, 2 * y * height}, {width, 0, 0, height}};
      leads.push_back({sketches_[view], window, window.Bounds(sides_[view]), score});
    }
  }
}

}  // namespace whatsit
