#include "core/render/texture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/angles.h"

namespace whatsit {
namespace {

// A texture is two square panels, each about as fine as the object in a 128-pixel view.
constexpr int kPanel = 96;

cv::Scalar Ink(const cv::Vec3b& colour) { return cv::Scalar(colour[0], colour[1], colour[2]); }

cv::Scalar InkLegibleOn(const cv::Vec3b& ground) {
  return cv::Scalar::all(ground[0] + 2 * ground[1] + ground[2] > 500 ? 30 : 235);
}

cv::Mat3b Blank(const cv::Vec3b& colour) {
  cv::Mat3b texture(kPanel, 2 * kPanel);
  texture.setTo(Ink(colour));
  return texture;
}

cv::Point PointIn(const cv::Rect& area, Random& random) {
  return {area.x + random.Below(area.width), area.y + random.Below(area.height)};
}

std::string MadeUpWord(int letters, Random& random) {
  std::string word;
  for (int i = 0; i < letters; ++i) {
    const std::string_view choice = i % 2 == 0 ? "BCDFGKLMNPRSTVZ" : "AEIOU";
    word += choice[random.Below(choice.size())];
  }
  return word;
}

// A polygon, a star or a disc.
void DrawMotif(cv::Mat3b& panel, cv::Point centre, float radius, const cv::Vec3b& colour,
               Random& random) {
  const int corners = 2 * (2 + random.Below(7));
  const float waist = random.Chance(0.5F) ? 1 : random.Uniform(0.4F, 0.8F);
  const float start_degrees = random.Uniform(0, 360);
  std::vector<cv::Point> outline;
  for (int i = 0; i < corners; ++i) {
    const float radians = Radians(start_degrees + 360.0F * i / corners);
    const cv::Point2f direction(std::cos(radians), std::sin(radians));
    outline.push_back(centre + cv::Point(direction * radius * (i % 2 == 0 ? 1 : waist)));
  }
  cv::fillPoly(panel, outline, Ink(colour), cv::LINE_AA);
}

void DrawName(cv::Mat3b& panel, int baseline, const cv::Scalar& ink, Random& layout,
              Random& detail) {
  constexpr std::array kFonts = {cv::FONT_HERSHEY_SIMPLEX, cv::FONT_HERSHEY_DUPLEX,
                                 cv::FONT_HERSHEY_COMPLEX};
  const int font = kFonts[layout.Below(kFonts.size())];
  const int letters = 3 + detail.Below(4);
  const double scale = layout.Uniform(2.6F, 3.6F) / std::max(letters, 4);
  const std::string word = MadeUpWord(letters, detail);
  const int width = cv::getTextSize(word, font, scale, 1, nullptr).width;
  for (const int emboldening : {0, 1}) {
    cv::putText(panel, word, {(kPanel - width) / 2 + emboldening, baseline}, font, scale, ink, 1,
                cv::LINE_AA);
  }
}

void DrawSmallPrint(cv::Mat3b& panel, const cv::Rect& area, const cv::Scalar& ink, Random& random) {
  for (int y = area.y; y < area.br().y; y += 5) {
    for (int x = area.x; x < area.br().x - 8;) {
      const int length = 2 + random.Below(8);
      cv::rectangle(panel, cv::Rect(x, y, length, 2), ink, cv::FILLED);
      x += length + 2;
    }
  }
}

cv::Mat3b Mottled(const Palette& palette, Random& layout, Random& detail) {
  const int rows = 3 + layout.Below(10);
  cv::Mat3b texture(rows, 6 + layout.Below(24));
  for (cv::Vec3b& texel : texture) {
    const float share = detail.Uniform(0, 1);
    texel = palette.ground * (1 - share * share) + palette.figure * (share * share);
  }
  texture.col(0).copyTo(texture.col(texture.cols - 1));  // No seam where it wraps.
  return texture;
}

cv::Mat3b Stripes(const Palette& palette, Random& layout, Random& detail) {
  cv::Mat3b texture = Blank(palette.ground);
  const int directions = 1 + layout.Below(3);  // One bit each; both make a check.
  const int period = 10 + layout.Below(24) + detail.Below(8);
  const int width = 2 + detail.Below(period / 2);
  for (int at = period / 2; at < texture.cols; at += period) {
    const cv::Scalar ink = Ink(detail.Chance(0.7F) ? palette.figure : palette.accent);
    if (directions & 1) cv::rectangle(texture, cv::Rect(at, 0, width, kPanel), ink, cv::FILLED);
    if (directions & 2) cv::rectangle(texture, cv::Rect(0, at, 2 * kPanel, width), ink, cv::FILLED);
  }
  return texture;
}

cv::Mat3b Spots(const Palette& palette, Random& layout, Random& detail) {
  cv::Mat3b texture = Blank(palette.ground);
  const float radius = layout.Uniform(3, 14);
  for (int i = 0; i < 130 / radius; ++i) {
    const cv::Point centre = PointIn({8, 8, 2 * kPanel - 16, kPanel - 16}, detail);
    DrawMotif(texture, centre, radius, i % 3 == 0 ? palette.accent : palette.figure, detail);
  }
  return texture;
}

cv::Mat3b Emblem(const Palette& palette, Random& layout, Random& detail) {
  cv::Mat3b texture = Blank(palette.ground);
  const cv::Point centre = PointIn({36, 36, 24, 24}, detail);
  const float radius = layout.Uniform(16, 30);
  DrawMotif(texture, centre, radius, palette.figure, detail);
  DrawMotif(texture, centre, radius / 2, palette.accent, detail);
  return texture;
}

cv::Mat3b Print(const Palette& palette, Random& layout, Random& detail) {
  cv::Mat3b texture = Blank(palette.ground);
  const int band_top = 6 + layout.Below(20) + detail.Below(6);
  const int band_height = 24 + layout.Below(10);
  const int below = band_top + band_height;
  texture.rowRange(band_top, below).setTo(Ink(palette.figure));
  if (layout.Chance(0.5F)) texture.rowRange(kPanel - 10, kPanel).setTo(Ink(palette.accent));

  cv::Mat3b front = texture.colRange(0, kPanel);
  for (int motifs = 1 + layout.Below(4); motifs > 0; --motifs) {
    const cv::Point centre = PointIn({16, below + 10, 64, kPanel - below - 20}, detail);
    const float radius = detail.Uniform(8, 20);
    DrawMotif(front, centre, radius, motifs % 2 == 1 ? palette.accent : palette.figure, detail);
  }
  DrawName(front, below - band_height / 4, InkLegibleOn(palette.figure), layout, detail);

  cv::Mat3b back = texture.colRange(kPanel, 2 * kPanel);
  const cv::Rect paragraph(8 + detail.Below(16), below + 4, 62, kPanel - below - 14);
  DrawSmallPrint(back, paragraph, InkLegibleOn(palette.ground), detail);
  const cv::Point seal = PointIn({16, band_top + 10, 64, 8}, detail);
  DrawMotif(back, seal, 11, palette.accent, detail);
  return texture;
}

}  // namespace

cv::Vec3b FromHsv(float hue_degrees, float saturation, float value) {
  const auto channel = [&](float peak_degrees) {
    const float fade = std::clamp(DegreesBetween(hue_degrees, peak_degrees) / 60 - 1, 0.0F, 1.0F);
    return cv::saturate_cast<uchar>(255 * value * (1 - saturation * fade));
  };
  return {channel(0), channel(120), channel(240)};
}

cv::Mat3b PaintTexture(Pattern pattern, const Palette& palette, Random layout, Random detail) {
  switch (pattern) {
    case Pattern::kMottled:
      return Mottled(palette, layout, detail);
    case Pattern::kStripes:
      return Stripes(palette, layout, detail);
    case Pattern::kSpots:
      return Spots(palette, layout, detail);
    case Pattern::kEmblem:
      return Emblem(palette, layout, detail);
    case Pattern::kPrint:
      return Print(palette, layout, detail);
    case Pattern::kPlain:
      break;
  }
  return cv::Mat3b(1, 1, palette.ground);
}

}  // namespace whatsit
