#include "core/report/measures.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "absl/strings/str_format.h"
#include "core/base/angles.h"

namespace whatsit {
namespace {

using Unit = Measure::Unit;
using Values = std::vector<double>;

// What one view adds to a measure, or nothing if it is not one of its cases.
using Score = std::optional<double>;

template <typename ScoreOf>
Values Collect(absl::Span<const Outcome> outcomes, ScoreOf score_of) {
  Values values;
  for (const Outcome& outcome : outcomes) {
    if (const Score score = score_of(outcome)) values.push_back(*score);
  }
  return values;
}

Score Among(bool is_case, Score score) { return is_case ? score : std::nullopt; }

Score AngleError(const Outcome& outcome) {
  if (!outcome.truth.angle_degrees || !outcome.answer.angle_degrees) return std::nullopt;
  return DegreesBetween(*outcome.truth.angle_degrees, *outcome.answer.angle_degrees);
}

Score PoseScore(const Outcome& outcome) {
  const Score error = AngleError(outcome);
  return error ? Score(1 - *error / 180) : std::nullopt;
}

double Mean(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double Median(const Values& values) {
  Values sorted = values;
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double StandardDeviation(const Values& values) {
  const double mean = Mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return std::sqrt(sum / values.size());
}

class MeasureList {
 public:
  explicit MeasureList(absl::Span<const Outcome> outcomes) : outcomes_(outcomes) {}

  std::vector<Measure> Take() && {
    AddAccuracies();
    AddPoses();
    AddAngleErrors();
    AddNamedRates();
    AddCalibrationError();
    return std::move(measures_);
  }

 private:
  void Add(const std::string& key, const std::string& label, Unit unit, const Values& values,
           double (*summary)(const Values&)) {
    if (values.empty()) return;
    measures_.push_back({key, label, unit, summary(values), static_cast<int>(values.size())});
  }

  void AddRate(const std::string& key, const std::string& label,
               Score (*score_of)(const Outcome&)) {
    Add(key, label, Unit::kFraction, Collect(outcomes_, score_of), Mean);
  }

  void AddPose(const std::string& key_suffix, const std::string& label_suffix,
               Score (*score_of)(const Outcome&)) {
    const Values scores = Collect(outcomes_, score_of);
    Add("pose_mean" + key_suffix, "Mean pose accuracy" + label_suffix, Unit::kFraction, scores,
        Mean);
    Add("pose_median" + key_suffix, "Median pose accuracy" + label_suffix, Unit::kFraction, scores,
        Median);
  }

  void AddAccuracies() {
    AddRate("category_accuracy", "Category accuracy",
            [](const Outcome& o) { return Among(o.truth.category_taught, o.CategoryIsRight()); });
    AddRate("instance_accuracy", "Instance accuracy",
            [](const Outcome& o) { return Among(o.truth.instance_taught, o.InstanceIsRight()); });
  }

  void AddPoses() {
    // A model taught without angles has no pose accuracy, rather than a 0 for each of its mistakes.
    if (Collect(outcomes_, AngleError).empty()) return;
    AddPose("", "", [](const Outcome& o) {
      return Among(o.truth.instance_taught && o.truth.angle_degrees,
                   o.InstanceIsRight() ? PoseScore(o) : 0.0);
    });
    AddPose("_given_category", ", given the category",
            [](const Outcome& o) { return Among(o.CategoryIsRight(), PoseScore(o)); });
    AddPose("_given_instance", ", given the instance",
            [](const Outcome& o) { return Among(o.InstanceIsRight(), PoseScore(o)); });
  }

  void AddAngleErrors() {
    const Values errors = AngleErrorsDegrees(outcomes_);
    Add("angle_error_mean_degrees", "Mean angle error", Unit::kDegrees, errors, Mean);
    Add("angle_error_median_degrees", "Median angle error", Unit::kDegrees, errors, Median);
    Add("angle_error_stddev_degrees", "Deviation of the angle error", Unit::kDegrees, errors,
        StandardDeviation);
  }

  void AddNamedRates() {
    AddRate("known_named_rate", "Taught views named rightly", [](const Outcome& o) {
      return Among(o.truth.instance_taught, o.answer.instance_named && o.InstanceIsRight());
    });
    AddRate("wrong_name_rate", "Taught views named wrongly", [](const Outcome& o) {
      return Among(o.truth.instance_taught, o.answer.instance_named && !o.InstanceIsRight());
    });
    AddRate("stranger_named_rate", "Strangers named",
            [](const Outcome& o) { return Among(o.IsStranger(), o.answer.instance_named); });
    AddRate("stranger_category_rate", "Strangers given their category", [](const Outcome& o) {
      return Among(o.IsStranger() && o.truth.category_taught,
                   o.answer.category_named && o.CategoryIsRight());
    });
    AddRate("stranger_wrong_category_rate", "Strangers given a wrong category",
            [](const Outcome& o) {
              return Among(o.IsStranger() && !o.truth.category.empty(),
                           o.answer.category_named && !o.CategoryIsRight());
            });
  }

  // Each view adds the gap between confidence and accuracy in its bin (Naeini et al. 2015).
  void AddCalibrationError() {
    Values gaps;
    for (const CalibrationBin& bin : BinByConfidence(outcomes_)) {
      gaps.insert(gaps.end(), bin.views, std::abs(bin.accuracy - bin.mean_confidence));
    }
    Add("expected_calibration_error", "Expected calibration error", Unit::kNumber, gaps, Mean);
  }

  absl::Span<const Outcome> outcomes_;
  std::vector<Measure> measures_;
};

}  // namespace

std::vector<Measure> MeasureOutcomes(absl::Span<const Outcome> outcomes) {
  return MeasureList(outcomes).Take();
}

std::string FormatValue(Unit unit, double value) {
  if (unit == Unit::kDegrees) return absl::StrFormat("%.2f°", value);
  if (unit == Unit::kNumber) return absl::StrFormat("%.3f", value);
  if (value <= 0 || value >= 1) return absl::StrFormat("%.0f%%", 100 * value);
  return absl::StrFormat("%.2f%%", std::clamp(100 * value, 0.01, 99.99));
}

std::vector<double> AngleErrorsDegrees(absl::Span<const Outcome> outcomes) {
  return Collect(outcomes,
                 [](const Outcome& o) { return Among(o.InstanceIsRight(), AngleError(o)); });
}

std::array<CalibrationBin, 10> BinByConfidence(absl::Span<const Outcome> outcomes) {
  std::array<CalibrationBin, 10> bins;
  for (const Outcome& outcome : outcomes) {
    if (outcome.truth.instance.empty() || !outcome.HasCandidate()) continue;
    const float confidence = outcome.answer.confidence;
    CalibrationBin& bin = bins[std::clamp(static_cast<int>(confidence * 10), 0, 9)];
    ++bin.views;
    bin.mean_confidence += confidence;
    bin.accuracy += outcome.InstanceIsRight() ? 1 : 0;
  }
  for (CalibrationBin& bin : bins) {
    bin.mean_confidence /= std::max(bin.views, 1);
    bin.accuracy /= std::max(bin.views, 1);
  }
  return bins;
}

}  // namespace whatsit
