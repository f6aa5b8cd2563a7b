#include "core/search/shortlist.h"

#include <functional>
#include <unordered_map>
#include <utility>

#include "core/search/alignment.h"

namespace whatsit {
namespace {

// How many leads are aligned with each effort. More found hardly any more objects.
constexpr int kRoughLeads = 180;
constexpr int kFineLeads = 56;

void SortBestFirst(std::vector<Lead>& leads) {
  std::ranges::stable_sort(leads, std::greater(), &Lead::score);
}

// A view that matches all over this frame says little about any one place.
void DiscountRepeats(std::vector<Lead>& leads) {
  constexpr float kDiscount = 0.02F;
  SortBestFirst(leads);
  std::unordered_map<const Sketch*, float> counts;
  for (Lead& lead : leads) lead.score -= kDiscount * std::log(++counts[lead.sketch]);
}

// Keeps `count` in all, and for any one place `per_place`, which are of different views.
void KeepBest(std::vector<Lead>& leads, int count, int per_place) {
  constexpr float kSamePlaceOverlap = 0.55F;
  SortBestFirst(leads);
  std::vector<Lead> kept;
  for (const Lead& lead : leads) {
    if (std::ssize(kept) == count) break;
    int crowd = 0;
    for (const Lead& other : kept) {
      if (BoxOverlap(lead.box, other.box) > kSamePlaceOverlap)
        crowd += other.sketch == lead.sketch ? per_place : 1;
    }
    if (crowd < per_place) kept.push_back(lead);
  }
  leads = std::move(kept);
}

// The scan's score stays part of the new one: only it knows which colours are rare in this frame.
void Refine(std::span<const PyramidLevel> pyramid, Lead& lead, Effort effort, float weight) {
  const ViewTemplate view(*lead.sketch);
  const Alignment alignment = Align(pyramid, view, lead.overlay, effort);
  lead.overlay = alignment.overlay;
  lead.box = alignment.overlay.Bounds(view.sides);
  lead.score = std::lerp(lead.score, alignment.score, weight);
}

}  // namespace

std::vector<Lead> Shortlist(std::span<const PyramidLevel> pyramid, std::vector<Lead> leads) {
  DiscountRepeats(leads);
  KeepBest(leads, kRoughLeads, 2);
  for (Lead& lead : leads) Refine(pyramid, lead, Effort::kRough, 0.3F);
  KeepBest(leads, kFineLeads, 2);
  for (Lead& lead : leads) Refine(pyramid, lead, Effort::kFine, 0.2F);
  KeepBest(leads, kFineLeads, 1);
  return leads;
}

}  // namespace whatsit
