#pragma once

#include <memory>
#include <vector>

#include "core/scene/segmentation.h"

namespace whatsit {

// What differs from a plain backdrop: Nayar's threshold and labelling (1996, section 5).
class BackdropSegmentation : public Segmentation {
 public:
  // Null if the picture has no plain backdrop.
  static std::unique_ptr<BackdropSegmentation> Of(const cv::Mat3b& rgb);

  const std::vector<Piece>& pieces() const override { return pieces_; }
  Outline OutlineOf(std::span<const int> pieces) const override;

 private:
  using Contour = std::vector<cv::Point>;

  BackdropSegmentation(std::vector<Contour> blobs, const cv::Size& reduced,
                       const cv::Size& picture);

  cv::Size picture_;
  // Contours are in a copy of this size.
  cv::Size reduced_;
  std::vector<Piece> pieces_;
  std::vector<std::vector<Contour>> contours_by_piece_;
};

}  // namespace whatsit
