#include "core/report/chart.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/report/markup.h"

namespace whatsit {
namespace {

using Style = Series::Style;

// In the units of the picture, which are pixels at its natural size.
constexpr int kWidth = 500;
constexpr int kLeft = 62;
constexpr int kRight = kWidth - 26;
constexpr int kTop = 44;
constexpr int kBottom = 260;
constexpr int kLineHeight = 18;
constexpr double kCharacterWidth = 6.6;  // A generous mean, for laying text out.

// After Okabe and Ito's set, which the colour-blind can tell apart.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
constexpr char kGuideColour[] = "#7b8494";

// 1, 2 or 5 times a power of ten, such that at most six steps span `range`.
double RoundStep(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 6)));
  for (const double multiple : {1, 2, 5}) {
    if (range <= 6 * multiple * power) return multiple * power;
  }
  return 10 * power;
}

struct Tick {
  double value;
  std::string text;
};

// An axis laid onto the picture.
struct Scale {
  double Place(double value) const {
    return std::lerp(from, to, std::clamp((value - low) / (high - low), 0.0, 1.0));
  }

  double from, to;
  double low = 0, high = 1;
  std::vector<Tick> ticks;
};

Scale LayOut(const Axis& axis, double largest, double from, double to) {
  Scale scale{from, to};
  if (!axis.names.empty()) {
    scale.low = -0.5;
    scale.high = axis.names.size() - 0.5;
    for (const std::string& name : axis.names)
      scale.ticks.push_back({1.0 * scale.ticks.size(), name});
    return scale;
  }
  scale.low = axis.low;
  scale.high = axis.high.value_or(largest);
  if (scale.high <= scale.low) scale.high = scale.low + 1;
  const double step = RoundStep(scale.high - scale.low);
  if (!axis.high) scale.high = step * std::ceil(scale.high / step);
  for (int i = std::ceil(scale.low / step); i <= scale.high / step + 1e-6; ++i) {
    scale.ticks.push_back({i * step, absl::StrCat(i * step, axis.unit)});
  }
  return scale;
}

cv::Point2d LargestValues(const Chart& chart) {
  cv::Point2d largest(chart.x.low, chart.y.low);
  for (const Series& series : chart.series) {
    for (const cv::Point2d& point : series.points) {
      largest = {std::max(largest.x, point.x), std::max(largest.y, point.y)};
    }
  }
  return largest;
}

class Painter {
 public:
  explicit Painter(const Chart& chart)
      : chart_(chart),
        x_(LayOut(chart.x, LargestValues(chart).x, kLeft, kRight)),
        y_(LayOut(chart.y, LargestValues(chart).y, kBottom, kTop)) {}

  std::string Paint() && {
    Text({12, 24}, chart_.title, R"(font-size="15" font-weight="600" fill="#1c2330")");
    PaintYAxis();
    const int below_axis = PaintXAxis();
    PaintSeries();
    const int height = PaintLegend(below_axis) + 12;
    return absl::StrFormat(
        R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="%1$s" width="%2$d" )"
        R"(height="%3$d" viewBox="0 0 %2$d %3$d" font-family="system-ui, sans-serif" )"
        R"(font-size="12" fill="#4a5363"><rect width="%2$d" height="%3$d" fill="#fff"/>%4$s</svg>)",
        EscapeMarkup(chart_.title), kWidth, height, svg_);
  }

 private:
  void Text(cv::Point2d at, const std::string& text, const char* attributes, int turn_degrees = 0) {
    absl::StrAppendFormat(&svg_,
                          R"svg(<text transform="translate(%.1f %.1f) rotate(%d)" %s>%s</text>)svg",
                          at.x, at.y, turn_degrees, attributes, EscapeMarkup(text));
  }

  void Block(const cv::Rect2d& area, const char* colour) {
    absl::StrAppendFormat(&svg_,
                          R"(<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>)",
                          area.x, area.y, area.width, area.height, colour);
  }

  void Stroke(const std::vector<cv::Point2d>& places, Style style, const char* colour) {
    std::string path;
    for (const cv::Point2d& at : places) {
      absl::StrAppendFormat(&path, "%.1f,%.1f ", at.x, at.y);
      if (style != Style::kDottedLine) continue;
      absl::StrAppendFormat(&svg_, R"(<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s"/>)", at.x, at.y,
                            colour);
    }
    absl::StrAppendFormat(
        &svg_, R"(<polyline points="%s" fill="none" stroke="%s" stroke-linejoin="round" %s/>)",
        path, colour, style == Style::kGuide ? R"(stroke-dasharray="4 4")" : R"(stroke-width="2")");
  }

  void PaintYAxis() {
    for (const Tick& tick : y_.ticks) {
      Block({kLeft, y_.Place(tick.value) - 0.5, kRight - kLeft, 1}, "#e6e9ee");
      Text({kLeft - 8, y_.Place(tick.value) + 4}, tick.text, R"(text-anchor="end")");
    }
    Text({16, (kTop + kBottom) / 2.0}, chart_.y.label, R"(text-anchor="middle")", -90);
  }

  // Returns the lowest y that it used.
  int PaintXAxis() {
    Block({kLeft, kBottom - 0.5, kRight - kLeft, 1}, kGuideColour);
    double widest = 0;
    for (const Tick& tick : x_.ticks) widest = std::max(widest, tick.text.size() * kCharacterWidth);
    const bool crowded = widest * x_.ticks.size() > kRight - kLeft;
    for (const Tick& tick : x_.ticks) {
      Text({x_.Place(tick.value), kBottom + kLineHeight}, tick.text,
           crowded ? R"(text-anchor="end")" : R"(text-anchor="middle")", crowded ? -60 : 0);
    }
    const int below_ticks = kBottom + kLineHeight + (crowded ? static_cast<int>(0.87 * widest) : 0);
    if (chart_.x.label.empty()) return below_ticks;
    Text({(kLeft + kRight) / 2.0, below_ticks + 20.0}, chart_.x.label, R"(text-anchor="middle")");
    return below_ticks + 20;
  }

  const char* ColourOf(size_t index) const {
    return chart_.series[index].style == Style::kGuide ? kGuideColour
                                                       : kColours[index % kColours.size()];
  }

  void PaintSeries() {
    const int bar_series = std::ranges::count(chart_.series, Style::kBars, &Series::style);
    int bars_painted = 0;
    for (size_t i = 0; i < chart_.series.size(); ++i) {
      const Series& series = chart_.series[i];
      std::vector<cv::Point2d> places;
      places.reserve(series.points.size());
      for (const auto& point : series.points)
        places.emplace_back(x_.Place(point.x), y_.Place(point.y));
      if (series.style == Style::kBars) {
        PaintBars(places, bars_painted++, bar_series, ColourOf(i));
      } else {
        Stroke(places, series.style, ColourOf(i));
      }
    }
  }

  void PaintBars(const std::vector<cv::Point2d>& tops, int slot, int slots, const char* colour) {
    double pitch = (kRight - kLeft) / std::max<double>(chart_.x.names.size(), 3);
    for (size_t i = 1; i < tops.size(); ++i) pitch = std::min(pitch, tops[i].x - tops[i - 1].x);
    const double width = 0.8 * pitch / slots;
    for (const cv::Point2d& top : tops) {
      // A few cases among thousands must still show.
      const double height = top.y < kBottom ? std::max(kBottom - top.y, 2.0) : 0;
      Block({top.x + width * (slot - slots / 2.0), kBottom - height, width, height}, colour);
    }
  }

  // Returns the lowest y that it used.
  int PaintLegend(int below) {
    cv::Point2d at(kWidth, below + 4);
    for (size_t i = 0; i < chart_.series.size(); ++i) {
      const Series& series = chart_.series[i];
      if (series.name.empty()) continue;
      const double width = 42 + series.name.size() * kCharacterWidth;
      if (at.x + width > kWidth) at = {kLeft, at.y + kLineHeight};
      if (series.style == Style::kGuide) {
        Stroke({{at.x, at.y - 4}, {at.x + 14, at.y - 4}}, series.style, ColourOf(i));
      } else {
        Block({at.x + 4, at.y - 9, 10, 10}, ColourOf(i));
      }
      Text({at.x + 20, at.y}, series.name, "");
      at.x += width;
    }
    return static_cast<int>(at.y);
  }

  const Chart& chart_;
  Scale x_;
  Scale y_;
  std::string svg_;
};

}  // namespace

std::string ChartSvg(const Chart& chart) { return Painter(chart).Paint(); }

}  // namespace whatsit
