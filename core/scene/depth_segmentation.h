#pragma once

#include <optional>
#include <vector>

#include "core/scene/convex_parts.h"
#include "core/scene/segmentation.h"

namespace whatsit {

// What stands in a room, from a frame with depth. Both must outlive it.
class DepthSegmentation : public Segmentation {
 public:
  // Looks at a window of the frame only.
  DepthSegmentation(const Frame& frame, const Room& room, const cv::Rect& window);

  const std::vector<Piece>& pieces() const override { return pieces_; }
  Outline OutlineOf(std::span<const int> pieces) const override;

  // The frame's own, or else what the objects stand on.
  const std::optional<cv::Point3f>& up() const { return up_; }

  // The share of the window that shows panels and other furniture, within range.
  float RoomShare() const;

  // The pieces of the object that a box is drawn around. None if no piece lies mostly inside.
  std::vector<int> PiecesWithin(const cv::Rect& box) const;

 private:
  const Frame& frame_;
  const Room& room_;
  PointGrid grid_;
  CellLabels labels_;
  std::optional<cv::Point3f> up_;
  std::vector<Piece> pieces_;
  std::vector<std::vector<int>> cells_by_piece_;
};

}  // namespace whatsit
