#include "core/scene/backdrop_segmentation.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/image/crop.h"
#include "core/scene/backdrop.h"
#include "core/scene/disjoint_sets.h"
#include "core/scene/pinhole.h"
#include "core/scene/trim.h"

namespace whatsit {
namespace {

constexpr int kWorkingSide = 640;
constexpr int kSurveySide = 128;
// Smaller blobs, in square pixels, are noise.
constexpr double kMinBlobArea = 6;
// And smaller pieces, as a share of the picture's longer side, are crumbs.
constexpr double kMinPieceSide = 0.025;
// A backdrop with more blobs is a pattern, and one with less of the picture is a margin.
constexpr size_t kMaxBlobs = 600;
constexpr double kMinBackdropShare = 0.3;

// The blobs of one object, or of a part of one.
struct Cluster {
  void Add(std::span<const std::vector<cv::Point>> more) {
    for (const std::vector<cv::Point>& contour : more) {
      contours.push_back(contour);
      area += cv::contourArea(contour);
      hull.insert(hull.end(), contour.begin(), contour.end());
    }
    cv::convexHull(std::vector(hull), hull);
    box = cv::boundingRect(hull);
  }

  std::vector<std::vector<cv::Point>> contours;
  std::vector<cv::Point> hull;
  cv::Rect box;
  double area = 0;
};

// Between the hulls, in pixels; zero if one reaches into the other. Exact up to `limit`.
double Gap(const Cluster& a, const Cluster& b, double limit) {
  const cv::Point pad(cvCeil(limit), cvCeil(limit));
  if ((cv::Rect(a.box.tl() - pad, a.box.br() + pad) & b.box).empty()) return limit;
  double gap = limit;
  for (const cv::Point& p : a.hull) gap = std::min(gap, -cv::pointPolygonTest(b.hull, p, true));
  for (const cv::Point& p : b.hull) gap = std::min(gap, -cv::pointPolygonTest(a.hull, p, true));
  return std::max(gap, 0.0);
}

bool IsWithin(double share_of_side, const Cluster& a, const Cluster& b) {
  const double limit = share_of_side * std::max(LongerSide(a.box.size()), LongerSide(b.box.size()));
  return Gap(a, b, limit) < limit;
}

// Where an object has the backdrop's colour it falls into shreds. Each joins a much larger blob
// nearby, or one whose hull it lies in.
std::vector<Cluster> GatherShreds(std::vector<std::vector<cv::Point>> blobs) {
  std::ranges::stable_sort(blobs, std::greater(), [](const auto& b) { return cv::contourArea(b); });
  std::vector<Cluster> clusters;
  for (const std::vector<cv::Point>& blob : blobs) {
    Cluster own;
    own.Add({&blob, 1});
    const auto host = std::ranges::find_if(clusters, [&](const Cluster& other) {
      return cv::pointPolygonTest(other.hull, CentreOf(own.box), false) >= 0 ||
             (own.area < 0.06 * other.area && IsWithin(0.1, own, other));
    });
    if (host == clusters.end()) {
      clusters.push_back(std::move(own));
    } else {
      host->Add(own.contours);
    }
  }
  return clusters;
}

// A wall, a table's edge or an arm reaches far along the picture's edge.
bool LiesAlongEdge(const cv::Rect& box, const cv::Size& size) {
  const bool across = (box.y == 0 || box.br().y == size.height) && 2 * box.width > size.width;
  const bool down = (box.x == 0 || box.br().x == size.width) && 2 * box.height > size.height;
  return across || down;
}

}  // namespace

std::unique_ptr<BackdropSegmentation> BackdropSegmentation::Of(const cv::Mat3b& rgb) {
  const cv::Mat3b reduced = Reduce(rgb, kWorkingSide);
  const std::optional<Backdrop> backdrop = Backdrop::Find(Reduce(reduced, kSurveySide));
  if (!backdrop) return nullptr;
  const cv::Mat1b foreground = backdrop->Foreground(reduced);
  if (cv::countNonZero(foreground) > (1 - kMinBackdropShare) * foreground.total()) return nullptr;
  std::vector<Contour> blobs;
  cv::findContours(foreground, blobs, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::erase_if(blobs, [](const Contour& blob) { return cv::contourArea(blob) < kMinBlobArea; });
  if (blobs.size() > kMaxBlobs) return nullptr;
  return std::unique_ptr<BackdropSegmentation>(
      new BackdropSegmentation(std::move(blobs), reduced.size(), rgb.size()));
}

BackdropSegmentation::BackdropSegmentation(std::vector<Contour> blobs, const cv::Size& reduced,
                                           const cv::Size& picture)
    : picture_(picture), reduced_(reduced) {
  std::vector<Cluster> clusters = GatherShreds(std::move(blobs));
  std::erase_if(clusters, [&](const Cluster& cluster) {
    return LongerSide(cluster.box.size()) < kMinPieceSide * LongerSide(reduced);
  });
  const int count = static_cast<int>(clusters.size());
  pieces_.resize(count);
  DisjointSets bodies(count);
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < a; ++b) {
      if (!IsWithin(0.5, clusters[a], clusters[b])) continue;
      pieces_[a].neighbours.push_back(b);
      pieces_[b].neighbours.push_back(a);
      if (IsWithin(clusters[a].area < 0.25 * clusters[b].area ? 0.1 : 0.04, clusters[a],
                   clusters[b])) {
        bodies.Join(a, b);
      }
    }
  }
  const std::vector<int> numbers = bodies.Numbers();
  for (int i = 0; i < count; ++i) {
    pieces_[i].body = numbers[i];
    pieces_[i].area_pixels = cvRound(clusters[i].area * picture.area() / reduced.area());
    pieces_[i].doubtful = LiesAlongEdge(clusters[i].box, reduced);
    contours_by_piece_.push_back(std::move(clusters[i].contours));
  }
}

Outline BackdropSegmentation::OutlineOf(std::span<const int> pieces) const {
  std::vector<Contour> contours;
  cv::Rect box;
  for (const int piece : pieces) {
    for (const Contour& contour : contours_by_piece_[piece]) {
      contours.push_back(contour);
      box |= cv::boundingRect(contour);
    }
  }
  JoinIfShattered(contours);
  cv::Mat1b mask = cv::Mat1b::zeros(box.size());
  cv::fillPoly(mask, contours, 255, cv::LINE_8, 0, -box.tl());
  const auto enlarged = [&](const cv::Point& corner) {
    return cv::Point(corner.x * picture_.width / reduced_.width,
                     corner.y * picture_.height / reduced_.height);
  };
  return Trimmed{{enlarged(box.tl()), enlarged(box.br())}, {.mask = mask}}.ToOutline();
}

}  // namespace whatsit
