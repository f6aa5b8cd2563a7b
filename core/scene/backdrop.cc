#include "core/scene/backdrop.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace whatsit {
namespace {

// Colours are in 8-bit RGB, and their lengths and distances Euclidean.
constexpr float kNoise = 13;
constexpr float kTintPerLength = 0.09F;
// Cameras disagree about black, so all that is this dark counts as one colour.
constexpr float kBlackLength = 66;

// A tightly framed object covers part of the edge; clutter leaves less than this share plain.
constexpr float kMinPlainEdge = 0.55F;
// The cosine between the colours of a wall and a table that are one backdrop.
constexpr float kMinSurfaceLikeness = 0.95F;

// The colours of the corners that have no texture.
std::vector<cv::Vec3f> PlainCorners(const cv::Mat3b& rgb) {
  constexpr double kMaxDeviation = 14;
  const int side = std::max(2, std::min(rgb.cols, rgb.rows) / 20);
  std::vector<cv::Vec3f> colours;
  for (const int y : {0, rgb.rows - side}) {
    for (const int x : {0, rgb.cols - side}) {
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::meanStdDev(rgb(cv::Rect(x, y, side, side)), mean, deviation);
      if (cv::norm(deviation) < kMaxDeviation) colours.emplace_back(mean[0], mean[1], mean[2]);
    }
  }
  return colours;
}

template <typename Predicate>
float ShareOfEdge(const cv::Mat3b& rgb, const Predicate& holds) {
  int count = 0;
  for (int x = 0; x < rgb.cols; ++x) count += holds(rgb(0, x)) + holds(rgb(rgb.rows - 1, x));
  for (int y = 0; y < rgb.rows; ++y) count += holds(rgb(y, 0)) + holds(rgb(y, rgb.cols - 1));
  return static_cast<float>(count) / (2 * (rgb.cols + rgb.rows));
}

}  // namespace

Backdrop::Surface::Surface(const cv::Vec3f& rgb)
    : direction(cv::normalize(rgb + cv::Vec3f::all(2))) {
  // On a strong colour the hue alone tells shadow from object. On grey only brightness can.
  const auto [least, most] = std::minmax({rgb[0], rgb[1], rgb[2]});
  const float saturation = (most - least) / (most + 20);
  const float length = rgb.dot(direction);
  darkest = length < kBlackLength ? 0 : length * std::max(0.2F, 0.8F - saturation);
  brightest = std::max(kBlackLength - kNoise, length * (1.1F + 0.7F * saturation));
}

bool Backdrop::Surface::Explains(const cv::Vec3f& rgb) const {
  const float length = std::clamp(rgb.dot(direction), darkest, brightest);
  const cv::Vec3f rest = rgb - length * direction;
  const float tolerance = kNoise + kTintPerLength * std::max(0.F, length - kBlackLength);
  return rest.dot(rest) < tolerance * tolerance;
}

bool Backdrop::Explains(const cv::Vec3f& rgb) const {
  return std::ranges::any_of(surfaces_,
                             [&](const Surface& surface) { return surface.Explains(rgb); });
}

std::optional<Backdrop> Backdrop::Find(const cv::Mat3b& rgb) {
  if (std::min(rgb.cols, rgb.rows) < 8) return std::nullopt;
  const std::vector<cv::Vec3f> corners = PlainCorners(rgb);
  if (corners.size() < 2) return std::nullopt;

  const Surface main(std::ranges::max(corners, {}, [&](const cv::Vec3f& corner) {
    return ShareOfEdge(rgb,
                       [surface = Surface(corner)](auto pixel) { return surface.Explains(pixel); });
  }));
  Backdrop backdrop;
  int agreeing = 0;
  for (const cv::Vec3f& corner : corners) {
    const Surface surface(corner);
    if (!main.Explains(corner) && surface.direction.dot(main.direction) < kMinSurfaceLikeness)
      continue;
    ++agreeing;
    backdrop.surfaces_.push_back(surface);
  }
  const float plain = ShareOfEdge(rgb, [&](auto pixel) { return backdrop.Explains(pixel); });
  if (agreeing < 2 || plain < kMinPlainEdge) return std::nullopt;
  return backdrop;
}

cv::Mat1b Backdrop::Foreground(const cv::Mat3b& rgb) const {
  cv::Mat1b foreground(rgb.size());
  for (int y = 0; y < rgb.rows; ++y) {
    for (int x = 0; x < rgb.cols; ++x) foreground(y, x) = Explains(rgb(y, x)) ? 0 : 255;
  }
  return foreground;
}

}  // namespace whatsit
