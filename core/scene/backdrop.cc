#include "core/scene/backdrop.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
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

// The outermost pixels, as one row.
cv::Mat3b Edge(const cv::Mat3b& rgb) {
  cv::Mat3b edge;
  cv::hconcat(std::vector<cv::Mat>{rgb.row(0), rgb.row(rgb.rows - 1), rgb.col(0).t(),
                                   rgb.col(rgb.cols - 1).t()},
              edge);
  return edge;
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

std::optional<Backdrop> Backdrop::Find(const cv::Mat3b& rgb) {
  if (std::min(rgb.cols, rgb.rows) < 8) return std::nullopt;
  const std::vector<cv::Vec3f> corners = PlainCorners(rgb);
  if (corners.size() < 2) return std::nullopt;

  const cv::Mat3b edge = Edge(rgb);
  const cv::Vec3f main_colour = std::ranges::max(corners, {}, [&](const cv::Vec3f& corner) {
    return Backdrop({Surface(corner)}).ShareExplained(edge);
  });
  const Backdrop main({Surface(main_colour)});
  Backdrop backdrop = main;
  int agreeing = 0;
  for (const cv::Vec3f& corner : corners) {
    const Surface surface(corner);
    if (surface.direction.dot(main.surfaces_[0].direction) < kMinSurfaceLikeness &&
        main.ShareExplained(cv::Mat3b(1, 1, cv::Vec3b(corner))) == 0) {
      continue;
    }
    ++agreeing;
    if (cv::norm(corner - main_colour) > kNoise / 2) backdrop.surfaces_.push_back(surface);
  }
  if (agreeing < 2 || backdrop.ShareExplained(edge) < kMinPlainEdge) return std::nullopt;
  return backdrop;
}

cv::Mat1b Backdrop::Foreground(const cv::Mat3b& rgb) const {
  // Planes of floats, so that the arithmetic is done on whole vectors.
  const int count = static_cast<int>(rgb.total());
  std::array<cv::Mat, 3> bytes;
  cv::split(rgb, bytes.data());
  std::array<Eigen::ArrayXf, 3> bands;
  for (int band = 0; band < 3; ++band) {
    bands[band].resize(count);
    bytes[band].convertTo(cv::Mat1f(rgb.rows, rgb.cols, bands[band].data()), CV_32F);
  }
  const auto& [red, green, blue] = bands;

  // By how much the squared distance to the nearest surface exceeds what is tolerated there.
  Eigen::ArrayXf excess = Eigen::ArrayXf::Ones(count);
  for (const auto& [direction, darkest, brightest] : surfaces_) {
    const auto along = direction[0] * red + direction[1] * green + direction[2] * blue;
    const Eigen::ArrayXf length = along.max(darkest).min(brightest);
    const auto squared_distance = (red - length * direction[0]).square() +
                                  (green - length * direction[1]).square() +
                                  (blue - length * direction[2]).square();
    excess = excess.min(squared_distance -
                        (kNoise + kTintPerLength * (length - kBlackLength).max(0)).square());
  }
  return cv::Mat1f(rgb.rows, rgb.cols, excess.data()) >= 0;
}

float Backdrop::ShareExplained(const cv::Mat3b& rgb) const {
  return 1 - static_cast<float>(cv::countNonZero(Foreground(rgb))) / rgb.total();
}

}  // namespace whatsit
