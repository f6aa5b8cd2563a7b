#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace whatsit {

// One line of UTF-8 text as ink from 0 to 255, `height` pixels high and 1 to `max_width` wide. Text
// that is too long loses its middle, since look-alikes' names tend to differ at the end.
//
// The font, DejaVu Sans, is compiled in. It has the Latin, Greek and Cyrillic alphabets with their
// accents; a character that it lacks is drawn as a box.
cv::Mat1b Lettering(std::string_view text, int height, int max_width);

}  // namespace whatsit
