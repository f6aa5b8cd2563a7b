#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/dataset/entry.h"
#include "tests/support/labelled_frames.h"

// Whole frames to survey: photographed, pasted together and rendered.

namespace whatsit::bench {

// One frame for each run of entries with the same picture. All have boxes.
absl::StatusOr<std::vector<LabelledFrame>> LoadFrames(std::span<const Entry> entries);

// The mask of an object on black.
cv::Mat1b ObjectOnBlack(const cv::Mat3b& rgb);

// Up to six pictures of objects on black, each at another size, on a plain backdrop of a random
// colour with a little noise. What is nearly black and not enclosed counts as their background.
absl::StatusOr<LabelledFrame> PasteOnBackdrop(std::span<const Entry> entries, Random random);

// Five of the objects, from a random side and at a random roll. With `at_edge` the camera aims
// past them, so that they lie near the picture's edge. Those that it cuts by half have no label.
LabelledFrame StageAtRandom(Furniture furniture, std::span<const SyntheticObject> objects,
                            bool at_edge, Random random);

}  // namespace whatsit::bench
