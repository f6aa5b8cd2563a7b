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

class Responses;

// Tries views at every place and size in a frame. Of very many views, it tries a bounded number
// everywhere, and their look-alikes only where those match well. Immutable; safe to share.
class Scanner {
 public:
  // The sketches must outlive it.
  explicit Scanner(std::span<const Sketch* const> sketches);

  // Of those that it tries.
  int view_count() const { return view_count_; }

  // The windows that score higher than their neighbours, each with its best view, in no order.
  std::vector<Lead> Scan(std::span<const PyramidLevel> pyramid) const;

 private:
  struct View {
    const Sketch* sketch;
    Stencil stencil;
    cv::Size2f sides;
  };

  struct Peak {
    int cell;
    int group;
    const View* view;
    int sum;
  };

  std::vector<Peak> FindPeaks(const Responses& responses, int min_sum) const;
  void TryLookAlikes(const Responses& responses, std::vector<Peak>& peaks) const;

  // The first of each group is tried everywhere.
  std::vector<std::vector<View>> groups_;
  int view_count_ = 0;
  // Those that any stencil probes.
  std::vector<int> colour_planes_;
};

}  // namespace whatsit
