#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "core/search/stencil.h"

namespace whatsit {

// The dense description of one pyramid level, which all windows and all stencils share: how well
// each cell answers each kind of probe. A colour or an edge counts for more where it is rare, so
// that neither a plain wall nor a busy print matches everything.
class Responses {
 public:
  // Fills the edge planes and the `colour_planes`. Probes of any other must not be looked up.
  Responses(const cv::Mat4f& tones, std::span<const int> colour_planes);

  // Cells are numbered y * stride() + x. Those past the end of a row are outside the frame.
  cv::Size cells() const { return cells_; }
  int stride() const { return stride_; }
  // The number of cells, rounded up to whole runs of the scan.
  int length() const { return length_; }

  // The response to `probe` of the window centred on the top left corner of cell i is at
  // data()[OffsetOf(probe) + i].
  const uint8_t* data() const { return planes_.data; }
  int32_t OffsetOf(const Probe& probe) const {
    return starts_[probe.plane] + probe.y * stride_ + probe.x;
  }

 private:
  cv::Mat1b CellsOf(int plane);
  void FillEdges(const cv::Mat4f& tones);
  void FillColours(const cv::Mat4f& tones, std::span<const int> colour_planes);

  cv::Size cells_;
  int stride_;
  int length_;
  // One row for each plane that is filled, with a margin at both ends.
  cv::Mat1b planes_;
  // By plane: where its first cell is.
  std::vector<int32_t> starts_;
};

}  // namespace whatsit
