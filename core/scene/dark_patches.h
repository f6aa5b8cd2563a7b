#pragma once

#include <vector>

#include "core/scene/convex_parts.h"
#include "core/scene/segmentation.h"

namespace whatsit {

// Black, shiny and clear surfaces return no depth. A patch of holes that differs in colour from the
// room around it joins the piece that it borders on, or else becomes a doubtful piece of its own.
void AddDarkPatches(const PointGrid& grid, const cv::Mat3b& rgb, CellLabels& labels,
                    std::vector<Piece>& pieces);

}  // namespace whatsit
