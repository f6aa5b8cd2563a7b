#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/training_set.h"
#include "tests/support/labelled_frames.h"

// Objects pasted on clutter. Every frame has 640 x 480 pixels and a sensor's noise.

namespace whatsit::bench {

// How objects are pasted.
struct Pasting {
  int count = 5;
  // Their lengths in pixels lie between these, as often short as long by ratio.
  int min_side = 64;
  int max_side = 200;
  // Of each one's box, by a patch of the background.
  float hidden_share = 0;
};

// Random views of different objects, which do not overlap. A view without a mask is of an object on
// black. One that finds no room is left out.
absl::StatusOr<LabelledFrame> PasteOnClutter(const cv::Mat3b& background,
                                             std::span<const TrainingObject> objects,
                                             const Pasting& pasting, Random random);

// `background` under a heap of random views, which hide each other.
absl::StatusOr<cv::Mat3b> Heap(const cv::Mat3b& background, std::span<const TrainingObject> objects,
                               Random random);

// Twelve random views side by side, each whole with its backdrop.
absl::StatusOr<cv::Mat3b> Tile(std::span<const TrainingObject> objects, Random random);

}  // namespace whatsit::bench
