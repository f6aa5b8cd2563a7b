#include "core/search/segmentation.h"

#include <opencv2/imgproc.hpp>

#include "core/image/region.h"

namespace whatsit {
namespace {

// Around the object, in pixels of its sketch: both sides together.
constexpr float kMargin = 7;
// With that margin: the size at which the outline is found, and twice what a model's crop needs.
constexpr float kWorkingSide = 72;
constexpr int kMaxCutoutSide = 184;

using Plane = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Contour = std::vector<cv::Point>;

Eigen::Map<Plane> AsPlane(cv::Mat1f& mat) { return {mat[0], mat.rows, mat.cols}; }

// The view's coverage, from 0 to 1, in a copy of `area` that has the given size.
cv::Mat1f Silhouette(const ViewTemplate& view, const Overlay& overlay, const cv::Rect& area,
                     cv::Size size) {
  const cv::Matx22f scale(static_cast<float>(size.width) / area.width, 0, 0,
                          static_cast<float>(size.height) / area.height);
  const cv::Matx22f axes = scale * overlay.axes;
  constexpr float kHalf = (kTemplateSide - 1) / 2.F;
  const cv::Point2f origin =
      scale * (overlay.At({-kHalf, -kHalf}) - cv::Point2f(area.tl())) - cv::Point2f(0.5F, 0.5F);
  TemplatePlane coverage = view.coverage;
  cv::Mat1f silhouette;
  cv::warpAffine(cv::Mat1f(kTemplateSide, kTemplateSide, coverage.data()), silhouette,
                 cv::Matx23f(axes(0, 0), axes(0, 1), origin.x, axes(1, 0), axes(1, 1), origin.y),
                 size);
  return silhouette;
}

// In pixels; positive inside.
cv::Mat1f SignedDistance(const cv::Mat1b& mask) {
  cv::Mat1f inside;
  cv::Mat1f outside;
  cv::distanceTransform(mask, inside, cv::DIST_L2, 3);
  cv::distanceTransform(~mask, outside, cv::DIST_L2, 3);
  return inside - outside;
}

// Tells object from background by histograms of their colours.
class ColourOdds {
 public:
  explicit ColourOdds(const cv::Mat3b& rgb) : bins_(rgb.total()) {
    const cv::Vec3b* pixel = rgb[0];
    for (int& bin : bins_) {
      const auto step = [&](int band) { return 1 + (*pixel)[band] * (kSide - 2) / 256; };
      bin = (step(0) * kSide + step(1)) * kSide + step(2);
      ++pixel;
    }
  }

  // The logarithm of the odds that each pixel's colour is the object's, given weights for both.
  Plane Given(const Plane& object, const Plane& background) const {
    constexpr float kRare = 3e-4F;
    const Eigen::ArrayXf odds =
        ((Histogram(object) + kRare) / (Histogram(background) + kRare)).log();
    Plane result(object.rows(), object.cols());
    for (size_t i = 0; i < bins_.size(); ++i) result(i) = odds[bins_[i]];
    return result;
  }

 private:
  // With an empty bin at both ends, for blurring.
  static constexpr int kSide = 16;
  static constexpr int kBins = kSide * kSide * kSide;

  Eigen::ArrayXf Histogram(const Plane& weights) const {
    Eigen::ArrayXf counts = Eigen::ArrayXf::Zero(kBins);
    for (size_t i = 0; i < bins_.size(); ++i) counts[bins_[i]] += weights(i);
    for (const int step : {1, kSide, kSide * kSide}) {
      const int length = kBins - 2 * step;
      counts.segment(step, length) += (0.25F * (counts.head(length) + counts.tail(length))).eval();
    }
    return counts / (counts.sum() + 1e-6F);
  }

  std::vector<int> bins_;
};

// Averages within regions and not across edges: the recursive filter of Gastal and Oliveira,
// "Domain Transform for Edge-Aware Image and Video Processing", 2011.
class RegionFilter {
 public:
  explicit RegionFilter(const cv::Mat3b& rgb)
      : down_(Links(rgb)), across_(Links(cv::Mat3b(rgb.t()))) {}

  Plane Apply(Plane values) const {
    for (int pass = 0; pass < 2; ++pass) {
      Sweep(down_, values);
      Plane turned = values.transpose();
      Sweep(across_, turned);
      values = turned.transpose();
    }
    return values;
  }

 private:
  // How strongly each pixel is tied to the one below.
  static Plane Links(const cv::Mat3b& rgb) {
    constexpr float kFadePerPixel = 0.15F;
    constexpr float kFadePerLevel = 0.02F;
    Plane steps(rgb.rows - 1, rgb.cols);
    const uint8_t* above = rgb.data;
    const uint8_t* below = rgb.ptr(1);
    for (int i = 0; i < steps.size(); ++i, above += 3, below += 3)
      steps(i) = std::abs(above[0] - below[0]) + std::abs(above[1] - below[1]) +
                 std::abs(above[2] - below[2]);
    return (-kFadePerPixel - kFadePerLevel * steps).exp();
  }

  static void Sweep(const Plane& links, Plane& values) {
    for (int y = 0; y < links.rows(); ++y)
      values.row(y + 1) += links.row(y) * (values.row(y) - values.row(y + 1));
    for (int y = links.rows() - 1; y >= 0; --y)
      values.row(y) += links.row(y) * (values.row(y + 1) - values.row(y));
  }

  Plane down_;
  Plane across_;
};

// The logarithm of the odds that each pixel is object: by its distance from the expected outline,
// by its colour, and by those of its region.
cv::Mat1f Separate(const cv::Mat3b& rgb, const cv::Mat1b& expected) {
  constexpr float kPerPixel = 0.6F;
  constexpr float kMaxByPlace = 6;
  constexpr float kMaxByColour = 3;
  cv::Mat1f odds = SignedDistance(expected);
  const Plane distance = AsPlane(odds).max(-kWorkingSide).min(kWorkingSide);
  // Colours are learned away from the outline.
  const auto beyond = [](const Plane& pixels) -> Plane { return ((pixels - 1) / 2).max(0).min(1); };
  const Plane by_colour = ColourOdds(rgb).Given(beyond(distance), beyond(-distance));
  AsPlane(odds) =
      RegionFilter(rgb).Apply((kPerPixel * distance).max(-kMaxByPlace).min(kMaxByPlace) +
                              by_colour.max(-kMaxByColour).min(kMaxByColour));
  return odds;
}

Contour LargestPiece(const cv::Mat1b& mask) {
  std::vector<Contour> contours;
  cv::findContours(mask, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
  if (contours.empty()) return {};
  return *std::ranges::max_element(contours, {},
                                   [](const Contour& c) { return cv::contourArea(c); });
}

// The frame's own edge counts neither way.
float Contrast(const cv::Mat3b& rgb, const Contour& contour, float reach) {
  constexpr float kFaintSquaredStep = 400;
  const cv::Rect picture({}, rgb.size());
  const int count = contour.size();
  float sum = 0;
  float total = 1;
  for (int i = 0; i < count; i += 2) {
    const cv::Point2f along = contour[(i + 4) % count] - contour[(i + count - 4 % count) % count];
    const cv::Point2f normal = cv::Point2f(along.y, -along.x) * (reach / (cv::norm(along) + 1e-3));
    const cv::Point one = cv::Point2f(contour[i]) + normal;
    const cv::Point other = cv::Point2f(contour[i]) - normal;
    if (!picture.contains(one) || !picture.contains(other)) continue;
    const float step = cv::norm(cv::Vec3f(rgb(one)) - cv::Vec3f(rgb(other)), cv::NORM_L2SQR);
    sum += step / (step + kFaintSquaredStep);
    ++total;
  }
  return sum / total;
}

// From the pixels of a copy of `area` that has the given size.
cv::Point2f InFrame(cv::Point2f point, cv::Size size, const cv::Rect& area) {
  return {area.x + point.x * area.width / size.width, area.y + point.y * area.height / size.height};
}

}  // namespace

std::optional<Figure> CutOut(const cv::Mat3b& rgb, const ViewTemplate& view,
                             const Overlay& overlay) {
  const cv::Rect frame({}, rgb.size());
  const float margin = view.has_outline ? kMargin : 0;
  const cv::Rect area = cv::Rect(overlay.Bounds(view.sides + cv::Size2f(margin, margin))) & frame;
  if (std::min(area.width, area.height) < kMinRegionSide) return std::nullopt;
  if (!view.has_outline) return Figure{{.rgb = rgb, .box = area}, area};

  Figure figure{.cutout = {.rgb = Reduce(rgb(area), kMaxCutoutSide)}};
  const cv::Size size = figure.cutout.rgb.size();
  const float scale = kWorkingSide / std::max(size.width, size.height);
  const cv::Mat3b small = Resize(figure.cutout.rgb, {std::max(2, cvRound(size.width * scale)),
                                                     std::max(2, cvRound(size.height * scale))});
  const cv::Mat1b expected = Silhouette(view, overlay, area, small.size()) > 0.5F;
  const cv::Mat1f odds = Separate(small, expected);
  const cv::Mat1b found = odds > 0;
  figure.fidelity = cv::countNonZero(found & expected) / (cv::countNonZero(found | expected) + 1.F);

  cv::Mat1f enlarged;
  cv::resize(cv::max(cv::min(odds, 1), -1), enlarged, size);
  const Contour outline = LargestPiece(enlarged > 0);
  figure.cutout.box = cv::boundingRect(outline);
  if (std::max(figure.cutout.box.width, figure.cutout.box.height) < kMinRegionSide)
    return std::nullopt;
  figure.cutout.mask = cv::Mat1b::zeros(size);
  cv::fillPoly(figure.cutout.mask, std::vector{outline}, 255);
  figure.contrast = Contrast(figure.cutout.rgb, outline, std::max(1.5F, 1.2F / scale));
  figure.box = cv::Rect(InFrame(figure.cutout.box.tl(), size, area),
                        InFrame(figure.cutout.box.br(), size, area));
  for (const cv::Point& pixel : outline)
    figure.outline.push_back(InFrame(cv::Point2f(pixel) + cv::Point2f(0.5F, 0.5F), size, area));
  return figure;
}

}  // namespace whatsit
