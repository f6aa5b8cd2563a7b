#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/report/measures.h"
#include "core/report/outcome.h"

namespace whatsit {

// Plain text, such as the name of the test set and "Model 3".
struct ReportHeading {
  std::string title;
  std::string subtitle;
};

// The whole RGB picture of the outcome with this index, or an empty one if it cannot be had.
using PictureOfOutcome = absl::FunctionRef<cv::Mat3b(size_t index)>;

// One page with no scripts or outside assets: the measures, the most frequent confusions with
// thumbnails, the angle errors, the accept and reject curve and the calibration. However many
// outcomes there are, it asks for at most 100 pictures and stays under a megabyte. `more_measures`
// go before those of the outcomes.
std::string HtmlReport(const ReportHeading& heading, absl::Span<const Outcome> outcomes,
                       PictureOfOutcome picture_of, absl::Span<const Measure> more_measures = {});

}  // namespace whatsit
