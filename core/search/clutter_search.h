#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/features/sketch.h"
#include "core/image/crop.h"

namespace whatsit {

class Scanner;

// What a model makes of one cutout.
struct Verdict {
  // The closest view of the object that it would name. It outlives the search.
  const Sketch* sketch = nullptr;
  // The probability that this is the object, if the cutout shows an object at all.
  float confidence = 0;
  // The cutout's cosine with that view, less the view's with its closest neighbour. A new view of
  // the object tends to lie between two taught ones, above 0, and a look-alike farther out.
  float familiarity = 0;
};

struct Discovery {
  // Which of the judge's verdicts names it, counting from 0.
  int verdict = 0;
  cv::Rect box;
  // Of the frame's size. Empty if the object was taught without an outline.
  cv::Mat1b mask;
  // The probability that the object is there, which allows for all the places that were tried.
  float confidence = 0;
};

// Finds the scanner's views in a frame of any size, on the calling thread: upright objects that are
// at least a thirteenth as long as a 4:3 frame is wide. It asks `judge` fewer than 30 times, about
// the best matches, and so finds no more objects than that. Returns those from `min_confidence` on,
// the surest first, and only one for any place.
std::vector<Discovery> SearchClutter(const cv::Mat3b& rgb, const Scanner& scanner,
                                     absl::FunctionRef<Verdict(const Cutout&)> judge,
                                     float min_confidence);

}  // namespace whatsit
