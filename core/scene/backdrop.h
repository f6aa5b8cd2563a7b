#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/image/frame.h"

namespace whatsit {

// The colours of a plain backdrop: Nayar's threshold against black (1996, section 5), generalised
// to any colour, with its shadows and with a wall behind the table.
class Backdrop {
 public:
  // Reads the backdrop off the corners of a small picture. Absent if its edge is not plain.
  static std::optional<Backdrop> Find(const cv::Mat3b& rgb);

  // 255 where a pixel differs from the backdrop, and 0 elsewhere.
  cv::Mat1b Foreground(const cv::Mat3b& rgb) const;

 private:
  // One surface under more or less light: a segment of a ray from black.
  struct Surface {
    explicit Surface(const cv::Vec3f& rgb);

    cv::Vec3f direction;
    float darkest;
    float brightest;
  };

  explicit Backdrop(std::vector<Surface> surfaces) : surfaces_(std::move(surfaces)) {}

  float ShareExplained(const cv::Mat3b& rgb) const;

  std::vector<Surface> surfaces_;
};

}  // namespace whatsit
