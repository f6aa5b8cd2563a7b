#include "core/report/html_report.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/codec/encode.h"
#include "core/image/crop.h"
#include "core/report/confusions.h"
#include "core/report/figures.h"
#include "core/report/markup.h"

namespace whatsit {
namespace {

constexpr size_t kMaxConfusions = 20;
constexpr size_t kMaxExamples = 4;
constexpr int kThumbnailSide = 96;

constexpr auto kHeadlineKeys = std::to_array<std::string_view>(
    {"box_recall", "name_precision", "category_accuracy", "instance_accuracy",
     "angle_error_mean_degrees", "known_named_rate", "wrong_name_rate", "stranger_named_rate"});

constexpr char kHead[] = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { margin: 0 auto; max-width: 1040px; padding: 32px 16px 56px; background: #f5f6f8;
       color: #1c2330; font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 36px 0 4px; font-size: 19px; }
h1, bdi, p { overflow-wrap: anywhere; }
p, figcaption, dt, small, th { color: #566070; }
p { margin: 4px 0 12px; }
small { display: block; font-size: 12px; }
.card { margin: 0; background: #fff; border: 1px solid #dfe3e9; border-radius: 8px; overflow: auto; }
.grid { display: grid; gap: 12px; margin: 16px 0 0; }
dl.grid { grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); }
dl .card { display: flex; flex-direction: column; justify-content: space-between; padding: 12px 14px; }
dt { font-size: 13px; }
dd { margin: 0; font-size: 27px; font-weight: 600; }
dd small { font-weight: 400; }
.figures { grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)); }
svg { display: block; width: 100%; height: auto; }
figcaption { padding: 4px 14px 14px; font-size: 13px; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 14px; text-align: left; }
th { font-size: 13px; font-weight: 600; }
td { border-top: 1px solid #e6e9ee; }
.number { text-align: right; white-space: nowrap; }
.measures td { padding-block: 2px; font-size: 13px; }
.name { min-width: 5em; }
.guess { width: 72px; padding-right: 0; vertical-align: top; }
.views { white-space: nowrap; }
.views span { display: inline-block; margin-right: 6px; text-align: center; }
img { display: block; width: 72px; height: 72px; object-fit: contain; background: #eceef2;
      border-radius: 4px; }
</style>
)";

std::string Count(size_t count, const std::string& noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

// Isolated, so that a name written from right to left cannot reorder its surroundings.
std::string Name(const std::string& name) {
  return absl::StrCat("<bdi>", EscapeMarkup(name), "</bdi>");
}

std::string Heading(const ReportHeading& heading, absl::Span<const Outcome> outcomes) {
  const size_t strangers = std::ranges::count_if(outcomes, &Outcome::IsStranger);
  return absl::StrFormat("<title>%1$s · whatsit</title>\n<h1>%1$s</h1>\n<p>%2$s%3$s%4$s</p>\n",
                         EscapeMarkup(heading.title),
                         heading.subtitle.empty() ? "" : Name(heading.subtitle) + " · ",
                         Count(outcomes.size(), "view"),
                         strangers == 0 ? "" : absl::StrCat(", ", strangers, " of strangers"));
}

std::string Headlines(const std::vector<Measure>& measures) {
  std::string html = R"(<dl class="grid">)";
  for (const Measure& measure : measures) {
    if (std::ranges::count(kHeadlineKeys, measure.key) == 0) continue;
    absl::StrAppendFormat(
        &html, R"(<div class="card"><dt>%s</dt><dd>%s<small>over %s</small></dd></div>)",
        measure.label, FormatValue(measure.unit, measure.value), Count(measure.cases, "view"));
  }
  return html + "</dl>\n";
}

std::string MeasureTable(const std::vector<Measure>& measures) {
  if (measures.empty()) return "";
  std::string html = R"(<div class="card measures"><table><tr><th>Measure</th>)"
                     R"(<th class="number">Value</th><th class="number">Views</th></tr>)";
  for (const Measure& measure : measures) {
    absl::StrAppendFormat(
        &html, R"(<tr><td>%s</td><td class="number">%s</td><td class="number">%d</td></tr>)",
        measure.label, FormatValue(measure.unit, measure.value), measure.cases);
  }
  return html + "</table></div>\n";
}

std::string Figure(const std::optional<Chart>& chart, const char* caption) {
  if (!chart) return "";
  return absl::StrCat(R"(<figure class="card">)", ChartSvg(*chart), "<figcaption>", caption,
                      "</figcaption></figure>\n");
}

std::string Figures(absl::Span<const Outcome> outcomes) {
  return Figure(
             AcceptRejectCurve(outcomes),
             "What each <code>--min-confidence</code> would name; the rest is “unknown”. Raising "
             "it trades right answers for fewer wrong ones.") +
         Figure(CalibrationPlot(outcomes),
                "Dots below the diagonal are too confident, dots above it too modest. A dot over a "
                "low bar rests on few views.") +
         Figure(
             AngleErrorHistogram(outcomes),
             "How far the angle is from the truth when the instance is right. Large errors often "
             "come from objects that look the same from several sides.");
}

// The object in the picture, as an <img>; nothing if there is no picture.
std::string Thumbnail(const cv::Mat3b& rgb, const Outcome& outcome) {
  if (rgb.empty()) return "";
  const cv::Rect box = outcome.answer.box & cv::Rect({}, rgb.size());
  const cv::Mat3b object = box.empty() ? rgb : rgb(box);
  const double scale = 1.0 * kThumbnailSide / std::max(object.cols, object.rows);
  const cv::Size size(std::max(1, cvRound(object.cols * scale)),
                      std::max(1, cvRound(object.rows * scale)));
  const absl::StatusOr<std::string> jpeg = EncodeJpeg(Resize(object, size), 75);
  if (!jpeg.ok()) return "";
  return absl::StrFormat(R"(<img alt="%s" src="data:image/jpeg;base64,%s">)",
                         EscapeMarkup(outcome.truth.instance), absl::Base64Escape(*jpeg));
}

std::string ConfusionRow(const ConfusedPair& confusion, absl::Span<const Outcome> outcomes,
                         PictureOfOutcome picture_of) {
  const auto thumbnail = [&](size_t view) { return Thumbnail(picture_of(view), outcomes[view]); };
  std::string examples;
  for (const size_t view : absl::MakeConstSpan(confusion.views).subspan(0, kMaxExamples)) {
    absl::StrAppend(&examples, "<span>", thumbnail(view), "<small>",
                    FormatValue(Measure::Unit::kFraction, outcomes[view].answer.confidence),
                    "</small></span>");
  }
  return absl::StrFormat(
      R"(<tr><td class="name">%s%s</td><td class="views">%s</td><td class="guess">%s</td>)"
      R"(<td class="name">%s</td><td class="number">%d</td><td class="number">%d</td></tr>)",
      Name(confusion.truth), confusion.stranger ? "<small>not taught</small>" : "", examples,
      confusion.view_of_guess ? thumbnail(*confusion.view_of_guess) : "", Name(confusion.guess),
      confusion.views.size(), confusion.named);
}

std::string ConfusionTable(absl::Span<const Outcome> outcomes, PictureOfOutcome picture_of) {
  const Confusions confusions = FindConfusions(outcomes, kMaxConfusions);
  std::string html = "<h2>Confusions</h2>\n";
  if (confusions.total == 0) return html + "<p>No object was taken for another.</p>\n";
  absl::StrAppend(
      &html, "<p>Taught views whose best guess was wrong, and strangers that were named: ",
      confusions.total > kMaxConfusions ? absl::StrCat("the worst ", kMaxConfusions, " of ") : "",
      Count(confusions.total, "pair"), ".</p>\n",
      R"(<div class="card"><table><tr><th>Object</th><th>Examples, with confidence</th>)"
      R"(<th colspan="2">Taken for</th><th class="number">Views</th><th class="number">Named</th></tr>)");
  for (const ConfusedPair& confusion : confusions.worst) {
    absl::StrAppend(&html, ConfusionRow(confusion, outcomes, picture_of), "\n");
  }
  return html + "</table></div>\n";
}

}  // namespace

std::string HtmlReport(const ReportHeading& heading, absl::Span<const Outcome> outcomes,
                       PictureOfOutcome picture_of, absl::Span<const Measure> more_measures) {
  std::vector<Measure> measures = MeasureOutcomes(outcomes);
  measures.insert(measures.begin(), more_measures.begin(), more_measures.end());
  return absl::StrCat(kHead, Heading(heading, outcomes), Headlines(measures),
                      R"(<div class="grid figures">)", Figures(outcomes), MeasureTable(measures),
                      "</div>\n", ConfusionTable(outcomes, picture_of), "</html>\n");
}

}  // namespace whatsit
