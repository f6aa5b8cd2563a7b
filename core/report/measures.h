#pragma once

#include <array>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/report/outcome.h"

namespace whatsit {

struct Measure {
  enum class Unit { kFraction, kDegrees, kNumber };

  std::string key;    // As in JSON: "instance_accuracy".
  std::string label;  // For people: "Instance accuracy".
  Unit unit = Unit::kFraction;
  double value = 0;
  int cases = 0;  // The views that it is taken over; at least one.
};

// In the order in which to show them. A measure with no cases is left out. "Taught" views are those
// of an instance that the model has; a pose score is 1 - angle error / 180 (Lai et al. 2011).
//
// Of the first candidate:
//   category_accuracy                   over views whose category is taught, also of strangers
//   instance_accuracy                   over taught views
//   pose_{mean,median}                  over taught views; 0 for a wrong instance
//   pose_{mean,median}_given_category   over views whose category is right
//   pose_{mean,median}_given_instance   over views whose instance is right
//   angle_error_{mean,median,stddev}_degrees    likewise
//   expected_calibration_error          over taught views and strangers, in the bins below
// Of the answer:
//   known_named_rate, wrong_name_rate   taught views given their own, or another, instance's name
//   stranger_named_rate                 strangers given any instance's name
//   stranger_category_rate              strangers of a taught category that are given it
//   stranger_wrong_category_rate        strangers with a category that are given another
std::vector<Measure> MeasureOutcomes(absl::Span<const Outcome> outcomes);

// "99.52%", "1.25°" or "0.013". Only a perfect score reads 100%, and only none at all 0%.
std::string FormatValue(Measure::Unit unit, double value);

// Over the views whose instance is right and that have both angles.
std::vector<double> AngleErrorsDegrees(absl::Span<const Outcome> outcomes);

struct CalibrationBin {
  int views = 0;
  // Both are 0 in an empty bin.
  double mean_confidence = 0;
  double accuracy = 0;
};

// Taught views and strangers, whose candidate is always wrong, by confidence: [0, 0.1), [0.1, 0.2),
// ... [0.9, 1].
std::array<CalibrationBin, 10> BinByConfidence(absl::Span<const Outcome> outcomes);

}  // namespace whatsit
