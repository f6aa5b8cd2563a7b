#pragma once

#include <span>
#include <vector>

#include "core/search/overlay.h"
#include "core/search/pyramid.h"
#include "core/search/stencil.h"

namespace whatsit {

// A place in a frame that resembles a view.
struct Lead {
  const Sketch* sketch = nullptr;
  Overlay overlay;
  // Around the object.
  cv::Rect2f box;
  float score = 0;
};

// Tries views at every place and size in a frame. Immutable; safe to share.
class Scanner {
 public:
  // The sketches must outlive it. Of very many, it keeps a bounded number that resemble the rest.
  explicit Scanner(std::span<const Sketch* const> sketches);

  // The windows that score higher than their neighbours, each with its best view, in no order.
  std::vector<Lead> Scan(std::span<const PyramidLevel> pyramid) const;

 private:
  void ScanLevel(const PyramidLevel& level, float bonus, std::vector<Lead>& leads) const;

  // By view.
  std::vector<const Sketch*> sketches_;
  std::vector<Stencil> stencils_;
  std::vector<cv::Size2f> sides_;
  // Those that any stencil probes.
  std::vector<int> colour_planes_;
};

}  // namespace whatsit
