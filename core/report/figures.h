#pragma once

#include <optional>

#include "absl/types/span.h"
#include "core/report/chart.h"
#include "core/report/outcome.h"

// The charts of an evaluation. Each is absent if the outcomes have no case for it.

namespace whatsit {

// Over right instances. The last bar also holds all larger errors.
std::optional<Chart> AngleErrorHistogram(absl::Span<const Outcome> outcomes);

// How many taught views and strangers each minimum confidence would name.
std::optional<Chart> AcceptRejectCurve(absl::Span<const Outcome> outcomes);

// Accuracy against confidence, over taught views and strangers.
std::optional<Chart> CalibrationPlot(absl::Span<const Outcome> outcomes);

}  // namespace whatsit
