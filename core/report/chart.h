#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace whatsit {

struct Axis {
  std::string label;
  double low = 0;
  // By default, a round number at or above the data.
  std::optional<double> high;
  // Follows each number on the axis: "%".
  std::string unit;
  // For an x axis of names instead of numbers: name i stands at x = i.
  std::vector<std::string> names;
};

struct Series {
  enum class Style {
    kLine,
    kDottedLine,  // A line with a dot at each point.
    kBars,        // Centred on x. Those of several series stand side by side.
    kGuide,       // Thin, grey and dashed.
  };

  // For the legend; one without a name is left out of it.
  std::string name;
  Style style = Style::kLine;
  // Finite, and rising in x. What lies beyond an axis is drawn at its end.
  std::vector<cv::Point2d> points;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

// An <svg> element that serves both inline in a page and as a file. All names are plain text.
std::string ChartSvg(const Chart& chart);

}  // namespace whatsit
