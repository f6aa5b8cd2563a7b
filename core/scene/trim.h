#pragma once

#include <optional>

#include "core/image/crop.h"
#include "core/scene/outline.h"

namespace whatsit {

// One object, found on a plain backdrop.
struct Trimmed {
  // In the pixels of the whole picture.
  Outline ToOutline() const;

  // The part of the picture that the cutout shows, reduced. The cutout has a mask and no depth.
  cv::Rect window;
  Cutout cutout;
};

// Where an object has the backdrop's colour only shreds of it are found, such as the black patches
// of a white ball. Their convex hull is then the better outline.
void JoinIfShattered(std::vector<std::vector<cv::Point>>& outlines);

// Absent if the edge of `bounds` is not plain, or nothing large enough differs from it.
std::optional<Trimmed> TrimBackdrop(const cv::Mat3b& rgb, const cv::Rect& bounds);

}  // namespace whatsit
