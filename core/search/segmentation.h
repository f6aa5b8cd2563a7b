#pragma once

#include <optional>
#include <vector>

#include "core/image/crop.h"
#include "core/search/overlay.h"
#include "core/search/view_template.h"

namespace whatsit {

// An object that has been cut out of clutter.
struct Figure {
  // Neither has a mask or an outline if the view has none.
  Cutout cutout;
  // Both in the frame.
  cv::Rect box;
  std::vector<cv::Point2f> outline;
  // Intersection over union with the view's silhouette.
  float fidelity = 1;
  // The share of its outline that runs along an edge.
  float contrast = 0;
};

// Cuts out the object that `view` has been aligned with. The view's silhouette is only nearly
// right, since the object is seen from another side, so it is moved to where the frame's colours
// change. Absent if too little is left.
std::optional<Figure> CutOut(const cv::Mat3b& rgb, const ViewTemplate& view,
                             const Overlay& overlay);

}  // namespace whatsit
