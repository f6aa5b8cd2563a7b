#include "core/report/draw.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/angles.h"
#include "core/image/crop.h"
#include "core/report/lettering.h"

namespace whatsit {
namespace {

constexpr int kMinWidth = 128;
constexpr int kMaxEnlargedSide = 2048;
// As from 37 degrees above.
constexpr float kForeshortening = 0.6F;

// Sizes in pixels that suit one picture.
struct Pen {
  explicit Pen(cv::Size picture)
      : line_height(std::max(13, std::min(picture.width, picture.height) / 28)),
        thickness(std::max(2, line_height / 8)),
        padding(line_height / 5) {}

  int line_height;
  int thickness;
  int padding;
};

cv::Vec3b ColourOf(const Answer& answer) {
  return answer.instance_named ? cv::Vec3b(96, 220, 130) : cv::Vec3b(255, 190, 60);
}

std::vector<std::string> LinesOf(const Answer& answer) {
  if (!answer.instance_named) return {answer.category_named ? "? " + answer.category : " ? "};
  // Rounded down, so that only certainty reads 100%.
  std::string figures = absl::StrCat(cvFloor(100 * answer.confidence), "%");
  if (answer.angle_named && answer.angle_degrees) {
    absl::StrAppend(&figures, "  ", cvRound(*answer.angle_degrees) % 360, "°");
  }
  return {answer.instance, figures};
}

// What falls outside the canvas is cut off.
void Paste(const cv::Mat3b& picture, cv::Point corner, cv::Mat3b& canvas) {
  const cv::Rect shown = cv::Rect(corner, picture.size()) & cv::Rect({}, canvas.size());
  if (!shown.empty()) picture(shown - corner).copyTo(canvas(shown));
}

cv::Mat3b InBlackOn(const cv::Vec3b& paper, const cv::Mat1b& ink) {
  cv::Mat3b text(ink.size());
  std::transform(ink.begin(), ink.end(), text.begin(),
                 [&](uint8_t amount) { return paper * (1 - amount / 255.0); });
  return text;
}

cv::Mat3b Thumbnail(const cv::Mat3b& view, int side) {
  const double scale = 1.0 * side / std::max(view.cols, view.rows);
  return Resize(view,
                {std::max(1, cvRound(view.cols * scale)), std::max(1, cvRound(view.rows * scale))});
}

cv::Mat3b Label(const Mark& mark, const Pen& pen, int max_width) {
  const bool shows_view = mark.answer.instance_named && !mark.best_view.empty();
  const cv::Mat3b view =
      shows_view ? Thumbnail(mark.best_view, 5 * pen.line_height / 2) : cv::Mat3b();
  const int text_x = shows_view ? view.cols + 3 * pen.padding : pen.padding;
  std::vector<cv::Mat1b> lines;
  cv::Size text;
  for (const std::string& line : LinesOf(mark.answer)) {
    lines.push_back(Lettering(line, pen.line_height, max_width - text_x - pen.padding));
    text = {std::max(text.width, lines.back().cols), text.height + pen.line_height};
  }
  const cv::Vec3b paper = ColourOf(mark.answer);
  cv::Mat3b label(std::max(text.height, view.rows) + 2 * pen.padding,
                  text_x + text.width + pen.padding, paper);
  Paste(view, {pen.padding, (label.rows - view.rows) / 2}, label);
  cv::Point corner(text_x, (label.rows - text.height) / 2);
  for (const cv::Mat1b& line : lines) {
    Paste(InBlackOn(paper, line), corner, label);
    corner.y += pen.line_height;
  }
  return label;
}

// Of the places around the box and within the picture, the first that hides least. To hide a label
// is worse than to hide an object.
cv::Rect PlaceLabel(cv::Size label, const cv::Rect& box, cv::Size picture,
                    absl::Span<const Mark> marks, absl::Span<const cv::Rect> labels) {
  constexpr int kLabelWeight = 8;
  const int above = box.y - label.height;
  const int flush_right = box.br().x - label.width;
  std::vector<cv::Rect> places;
  for (const cv::Point corner : {cv::Point(box.x, above),
                                 {flush_right, above},
                                 {box.x, box.br().y},
                                 {flush_right, box.br().y},
                                 {box.br().x, box.y},
                                 {box.x - label.width, box.y},
                                 box.tl()}) {
    places.emplace_back(cv::Point(std::max(0, std::min(corner.x, picture.width - label.width)),
                                  std::max(0, std::min(corner.y, picture.height - label.height))),
                        label);
  }
  return std::ranges::min(places, {}, [&](const cv::Rect& place) {
    int64_t hidden = 0;
    for (const Mark& mark : marks) hidden += (place & mark.answer.box).area();
    for (const cv::Rect& other : labels) hidden += kLabelWeight * (place & other).area();
    return hidden;
  });
}

void DrawOutline(const Mark& mark, const Pen& pen, cv::Mat3b& canvas) {
  const cv::Rect& box = mark.answer.box;
  const cv::Scalar colour = ColourOf(mark.answer);
  if (mark.mask.empty()) {
    for (int inset = 0; inset < pen.thickness; ++inset) {
      const cv::Point corner(inset, inset);
      cv::rectangle(canvas, cv::Rect(box.tl() + corner, box.br() - corner), colour);
    }
    return;
  }
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mark.mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE, box.tl());
  cv::polylines(canvas, outlines, /*isClosed=*/true, colour, pen.thickness, cv::LINE_AA);
}

// White with a dark rim, so that it shows on any object.
void DrawFacing(const Mark& mark, const Pen& pen, cv::Mat3b& canvas) {
  if (!mark.facing || !mark.answer.instance_named) return;
  const cv::Rect& box = mark.answer.box;
  const cv::Point centre = (box.tl() + box.br()) / 2;
  const cv::Point shaft = *mark.facing * (0.25F * (box.width + box.height));
  const double head_share = std::min(0.5, 0.6 * pen.line_height / (cv::norm(shaft) + 1));
  for (const auto& [grey, width] : {std::pair(0, 2 * pen.thickness), {255, pen.thickness}}) {
    const cv::Scalar colour = cv::Scalar::all(grey);
    cv::arrowedLine(canvas, centre, centre + shaft, colour, width, cv::LINE_AA, 0, head_share);
    cv::circle(canvas, centre, pen.thickness + width / 2, colour, cv::FILLED, cv::LINE_AA);
  }
}

Mark Enlarged(Mark mark, int zoom) {
  cv::Rect& box = mark.answer.box;
  box = {box.tl() * zoom, box.size() * zoom};
  if (mark.mask.empty()) return mark;
  cv::Mat1b mask;
  cv::resize(mark.mask, mask, {}, zoom, zoom, cv::INTER_NEAREST);
  mark.mask = mask;
  return mark;
}

}  // namespace

// The derivative of the projection (x / z, y / z) along `front`, times z.
cv::Point2f FacingInPicture(const cv::Vec3f& front, const cv::Vec3f& position) {
  return {front[0] - front[2] * position[0] / position[2],
          front[1] - front[2] * position[1] / position[2]};
}

// The angle grows as the object turns clockwise: from six o'clock towards nine.
cv::Point2f FacingAtAngle(float angle_degrees) {
  return {-std::sin(Radians(angle_degrees)), kForeshortening * std::cos(Radians(angle_degrees))};
}

cv::Mat3b DrawMarks(const cv::Mat3b& rgb, absl::Span<const Mark> marks) {
  if (rgb.empty()) return rgb;
  const int zoom =
      std::max(1, std::min((kMinWidth + rgb.cols - 1) / rgb.cols, kMaxEnlargedSide / rgb.rows));
  cv::Mat3b canvas = zoom == 1 ? rgb.clone() : cv::Mat3b(Resize(rgb, rgb.size() * zoom));
  const Pen pen(canvas.size());
  std::vector<Mark> enlarged;
  for (const Mark& mark : marks) enlarged.push_back(Enlarged(mark, zoom));
  // Labels last, so that no line crosses one.
  for (const auto draw : {DrawOutline, DrawFacing}) {
    for (const Mark& mark : enlarged) draw(mark, pen, canvas);
  }
  std::vector<cv::Rect> places;
  for (const Mark& mark : enlarged) {
    const cv::Mat3b label = Label(mark, pen, canvas.cols);
    places.push_back(PlaceLabel(label.size(), mark.answer.box, canvas.size(), enlarged, places));
    Paste(label, places.back().tl(), canvas);
  }
  return canvas;
}

}  // namespace whatsit
