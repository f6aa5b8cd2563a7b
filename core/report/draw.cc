#include "core/report/draw.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/image/crop.h"

namespace whatsit {
namespace {

constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;
constexpr int kMinWidth = 128;
constexpr int kMaxEnlargedSide = 2048;

// Sizes in pixels that suit one picture.
struct Pen {
  explicit Pen(cv::Size picture)
      : font_scale(0.28 + std::min(picture.width, picture.height) / 1200.0),
        thickness(std::max(1, cvRound(2.2 * font_scale))),
        letter_height(cvRound(22 * font_scale)),
        padding(cvRound(7 * font_scale)) {}

  int Width(const std::string& text) const {
    return cv::getTextSize(text, kFont, font_scale, thickness, nullptr).width;
  }

  double font_scale;
  int thickness;
  int letter_height;
  int padding;
};

struct Label {
  std::string name;
  std::string figures;
  bool ends_in_degrees = false;
};

std::string Drawable(const std::string& utf8) {
  std::string text;
  for (const unsigned char byte : utf8) {
    const bool continues_a_character = (byte & 0xc0) == 0x80;
    if (!continues_a_character) text += absl::ascii_isprint(byte) ? static_cast<char>(byte) : '_';
  }
  return text;
}

// Cuts from the middle, since look-alikes' names tend to differ at the end.
std::string Shortened(const std::string& text, const Pen& pen, int width) {
  std::string fitted = text;
  for (size_t kept = text.size() / 2; kept > 0 && pen.Width(fitted) > width; --kept) {
    fitted = text.substr(0, kept - 1) + ".." + text.substr(text.size() - kept + 1);
  }
  return fitted;
}

Label LabelOf(const Answer& answer) {
  if (!answer.instance_named) {
    return {answer.category_named ? "? " + Drawable(answer.category) : "?"};
  }
  // Rounded down, so that only certainty reads 100%.
  Label label{Drawable(answer.instance), absl::StrCat(cvFloor(100 * answer.confidence), "%")};
  if (answer.angle_named && answer.angle_degrees) {
    absl::StrAppend(&label.figures, " ", cvRound(*answer.angle_degrees) % 360);
    label.ends_in_degrees = true;
  }
  return label;
}

cv::Scalar ColourOf(const Answer& answer) {
  return answer.instance_named ? cv::Scalar(96, 220, 130) : cv::Scalar(255, 190, 60);
}

// Above the box where there is room, and always inside the picture.
void DrawLabel(cv::Mat3b& canvas, const Pen& pen, const cv::Rect& box, const Answer& answer) {
  const Label label = LabelOf(answer);
  const int room = canvas.cols - 2 * pen.padding;
  const std::string name = Shortened(label.name, pen, room);
  const int ring_radius = std::max(2, pen.letter_height / 6);
  const int figures_width =
      label.figures.empty()
          ? 0
          : pen.Width(label.figures) + (label.ends_in_degrees ? 3 * ring_radius : 0);
  const int gap = label.figures.empty() ? 0 : pen.letter_height;
  const int line = pen.letter_height + 2 * pen.padding;
  const cv::Point to_figures = pen.Width(name) + gap + figures_width <= room
                                   ? cv::Point(pen.Width(name) + gap, 0)
                                   : cv::Point(0, line);
  const cv::Size size(std::max(pen.Width(name), to_figures.x + figures_width) + 2 * pen.padding,
                      to_figures.y + line + pen.padding / 2);
  const cv::Point corner(std::max(0, std::min(box.x, canvas.cols - size.width)),
                         std::max(0, box.y - size.height));
  cv::rectangle(canvas, cv::Rect(corner, size), ColourOf(answer), cv::FILLED);

  const cv::Scalar ink = cv::Scalar::all(0);
  const cv::Point origin = corner + cv::Point(pen.padding, pen.padding + pen.letter_height);
  cv::putText(canvas, name, origin, kFont, pen.font_scale, ink, pen.thickness, cv::LINE_AA);
  cv::putText(canvas, label.figures, origin + to_figures, kFont, pen.font_scale, ink, pen.thickness,
              cv::LINE_AA);
  if (!label.ends_in_degrees) return;
  const cv::Point ring(figures_width - ring_radius, ring_radius - pen.letter_height);
  cv::circle(canvas, origin + to_figures + ring, ring_radius, ink, (pen.thickness + 1) / 2,
             cv::LINE_AA);
}

void DrawBox(cv::Mat3b& canvas, const Pen& pen, const cv::Rect& box, const Answer& answer) {
  for (int inset = 0; inset <= pen.thickness; ++inset) {
    const cv::Point corner(inset, inset);
    cv::rectangle(canvas, cv::Rect(box.tl() + corner, box.br() - corner), ColourOf(answer));
  }
}

}  // namespace

cv::Mat3b DrawAnswers(const cv::Mat3b& rgb, absl::Span<const Answer> answers) {
  if (rgb.empty()) return rgb;
  const int zoom =
      std::max(1, std::min((kMinWidth + rgb.cols - 1) / rgb.cols, kMaxEnlargedSide / rgb.rows));
  cv::Mat3b canvas = zoom == 1 ? rgb.clone() : cv::Mat3b(Resize(rgb, rgb.size() * zoom));
  const Pen pen(canvas.size());
  // Boxes first, so that none crosses a label.
  for (const auto draw : {DrawBox, DrawLabel}) {
    for (const Answer& answer : answers) {
      draw(canvas, pen, {answer.box.tl() * zoom, answer.box.size() * zoom}, answer);
    }
  }
  return canvas;
}

}  // namespace whatsit
