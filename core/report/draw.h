#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "absl/types/span.h"
#include "core/report/outcome.h"

namespace whatsit {

// What is drawn of one object.
struct Mark {
  Answer answer;
  // Empty, or of the size of the answer's box. Non-zero marks the object.
  cv::Mat1b mask;
  // Empty, or the taught view that matches best, in RGB.
  cv::Mat3b best_view;
  // Where the object's front points in the picture: of length 1 if it lies across the line of
  // sight.
  std::optional<cv::Point2f> facing;
};

// The facing of an object from its front's direction and its position, both in the optical frame.
cv::Point2f FacingInPicture(const cv::Vec3f& front, const cv::Vec3f& position);
// The same from its angle alone, as a level camera sees it from above: at 0 the front points down.
cv::Point2f FacingAtAngle(float angle_degrees);

// A copy of the picture with each object's outline, or else its box. A named one is green, with an
// arrow for its facing and a label: best view, name, confidence and angle. A stranger is amber,
// with a question mark and its category if that was named. Labels keep clear of each other where
// they can and grow with the picture, and a picture narrower than 128 pixels is enlarged to hold
// them.
cv::Mat3b DrawMarks(const cv::Mat3b& rgb, absl::Span<const Mark> marks);

}  // namespace whatsit
