#include "core/report/figures.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/report/measures.h"

namespace whatsit {
namespace {

using Style = Series::Style;

Axis PercentAxis(const std::string& label) { return {.label = label, .high = 100, .unit = "%"}; }

// The narrowest round range that holds nearly all errors: a few half turns would flatten the rest.
double HistogramRangeDegrees(const std::vector<double>& errors) {
  for (const double range : {5, 10, 20, 50, 100}) {
    const auto inside = std::ranges::count_if(errors, [&](double error) { return error < range; });
    if (inside >= 0.95 * errors.size()) return range;
  }
  return 180;
}

// The share of `total` views that `confidences` put at or above each whole per cent.
Series ShareAtLeast(const std::string& name, std::vector<float> confidences, size_t total) {
  std::ranges::sort(confidences);
  Series series{name};
  for (int percent = 0; percent <= 100; ++percent) {
    const auto count = confidences.end() - std::ranges::lower_bound(confidences, percent / 100.0F);
    series.points.emplace_back(percent, 100.0 * count / total);
  }
  return series;
}

}  // namespace

std::optional<Chart> AngleErrorHistogram(absl::Span<const Outcome> outcomes) {
  const std::vector<double> errors = AngleErrorsDegrees(outcomes);
  if (errors.empty()) return std::nullopt;
  constexpr int kBins = 20;
  const double range = HistogramRangeDegrees(errors);
  Series bars{.style = Style::kBars};
  for (int i = 0; i < kBins; ++i) bars.points.emplace_back((i + 0.5) * range / kBins, 0);
  for (const double error : errors) {
    bars.points[std::min(static_cast<int>(error * kBins / range), kBins - 1)].y +=
        100.0 / errors.size();
  }
  const auto beyond = std::ranges::count_if(errors, [&](double error) { return error > range; });
  const std::string label =
      beyond == 0 ? "Error"
                  : absl::StrCat("Error (the last bar includes ", beyond, " above ", range, "°)");
  return Chart{"Angle error",
               {.label = label, .high = range, .unit = "°"},
               {.label = "Share of right instances", .unit = "%"},
               {bars}};
}

std::optional<Chart> AcceptRejectCurve(absl::Span<const Outcome> outcomes) {
  std::vector<float> right;
  std::vector<float> wrong;
  std::vector<float> strangers;
  for (const Outcome& outcome : outcomes) {
    if (outcome.IsStranger()) strangers.push_back(outcome.answer.confidence);
    if (!outcome.truth.instance_taught) continue;
    (outcome.InstanceIsRight() ? right : wrong).push_back(outcome.answer.confidence);
  }
  Chart chart{"Accept and reject", PercentAxis("Minimum confidence"), PercentAxis("Views named")};
  if (const size_t taught = right.size() + wrong.size(); taught > 0) {
    chart.series.push_back(ShareAtLeast("Right name", right, taught));
    chart.series.push_back(ShareAtLeast("Wrong name", wrong, taught));
  }
  if (!strangers.empty()) {
    chart.series.push_back(ShareAtLeast("Strangers", strangers, strangers.size()));
  }
  if (chart.series.empty()) return std::nullopt;
  return chart;
}

std::optional<Chart> CalibrationPlot(absl::Span<const Outcome> outcomes) {
  const auto bins = BinByConfidence(outcomes);
  int views = 0;
  for (const CalibrationBin& bin : bins) views += bin.views;
  if (views == 0) return std::nullopt;
  Series shares{"Share of views", Style::kBars};
  Series accuracy{"Accuracy", Style::kDottedLine};
  for (size_t i = 0; i < bins.size(); ++i) {
    shares.points.emplace_back(10 * i + 5, 100.0 * bins[i].views / views);
    if (bins[i].views == 0) continue;
    accuracy.points.emplace_back(100 * bins[i].mean_confidence, 100 * bins[i].accuracy);
  }
  return Chart{"Calibration",
               PercentAxis("Confidence"),
               PercentAxis("Views"),
               {shares, accuracy, {"Perfect calibration", Style::kGuide, {{0, 0}, {100, 100}}}}};
}

}  // namespace whatsit
