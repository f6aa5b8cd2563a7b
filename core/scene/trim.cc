#include "core/scene/trim.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/image/region.h"
#include "core/scene/backdrop.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// Outlines are found at this size: twice that of the crop that is made from them.
constexpr int kWorkingSide = 128;
// A smaller piece than this share of the largest is a speck, not a part of the object.
constexpr double kMinPartShare = 0.03;

bool TouchesEdge(const cv::Rect& box, const cv::Size& size) {
  return box.x == 0 || box.y == 0 || box.br().x == size.width || box.br().y == size.height;
}

// The largest piece of the foreground and its loose parts, with their holes filled.
std::optional<Trimmed> Separate(const cv::Mat3b& rgb, const cv::Rect& window,
                                const Backdrop& backdrop) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(backdrop.Foreground(rgb), outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  if (outlines.empty()) return std::nullopt;
  const auto area = [](const auto& outline) { return cv::contourArea(outline); };
  const auto& largest = *std::ranges::max_element(outlines, {}, area);
  const double least_area = kMinPartShare * area(largest);
  // Beside an object that stands free, what reaches in from the edge is something else.
  const bool stands_free = !TouchesEdge(cv::boundingRect(largest), rgb.size());
  std::erase_if(outlines, [&](const auto& outline) {
    return area(outline) < least_area ||
           (stands_free && TouchesEdge(cv::boundingRect(outline), rgb.size()));
  });

  JoinIfShattered(outlines);

  Cutout cutout{.rgb = rgb, .mask = cv::Mat1b::zeros(rgb.size())};
  cv::fillPoly(cutout.mask, outlines, 255);
  cutout.box = cv::boundingRect(cutout.mask);
  return Trimmed{window, cutout};
}

// The part of `whole` that a box in its reduced copy stands for, with a margin.
cv::Rect Enlarge(const cv::Rect& box, const cv::Size& reduced, const cv::Size& whole) {
  const double scale = static_cast<double>(std::max(whole.width, whole.height)) /
                       std::max(reduced.width, reduced.height);
  const int margin = 2 + std::max(box.width, box.height) / 8;
  const cv::Point pad(margin, margin);
  return cv::Rect((box.tl() - pad) * scale, (box.br() + pad) * scale) & cv::Rect({0, 0}, whole);
}

}  // namespace

void JoinIfShattered(std::vector<std::vector<cv::Point>>& outlines) {
  std::vector<cv::Point> points;
  double total_area = 0;
  double largest_area = 0;
  for (const auto& outline : outlines) {
    points.insert(points.end(), outline.begin(), outline.end());
    const double area = cv::contourArea(outline);
    total_area += area;
    largest_area = std::max(largest_area, area);
  }
  std::vector<cv::Point> hull;
  cv::convexHull(points, hull);
  if (largest_area < 0.8 * total_area || total_area < 0.45 * cv::contourArea(hull))
    outlines = {hull};
}

Outline Trimmed::ToOutline() const {
  cv::Mat1b mask;
  cv::resize(cutout.mask, mask, window.size());
  return Outline::Of(mask > 127, window.tl());
}

std::optional<Trimmed> TrimBackdrop(const cv::Mat3b& rgb, const cv::Rect& bounds) {
  const cv::Mat3b reduced = Reduce(rgb(bounds), kWorkingSide);
  const std::optional<Backdrop> backdrop = Backdrop::Find(reduced);
  if (!backdrop) return std::nullopt;
  std::optional<Trimmed> trimmed = Separate(reduced, bounds, *backdrop);
  const auto side = [&] { return LongerSide(trimmed->cutout.box.size()); };
  // A small object in a large picture gets a closer look.
  if (trimmed && reduced.size() != bounds.size() && 3 * side() < 2 * kWorkingSide) {
    const cv::Rect closer =
        Enlarge(trimmed->cutout.box, reduced.size(), bounds.size()) + bounds.tl();
    trimmed = Separate(Reduce(rgb(closer), kWorkingSide), closer, *backdrop);
  }
  return trimmed && side() >= kMinRegionSide ? trimmed : std::nullopt;
}

}  // namespace whatsit
