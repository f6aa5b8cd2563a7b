#pragma once

#include "tests/bench/exam.h"

namespace whatsit::bench {

// Lai's leave-sequence-out on the RGB-D Object Dataset, in its own layout in `folder`: 48 evenly
// spaced frames of each video, taught at 30 and 60 degrees and asked at 45.
absl::StatusOr<Exam> RgbdDatasetExam(const std::filesystem::path& folder, size_t max_objects);

}  // namespace whatsit::bench
