#include "core/scene/room.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/scene/pinhole.h"
#include "core/scene/planes.h"

namespace whatsit {
namespace {

constexpr int kCells = 4800;
// Normals between smaller cells are mostly noise.
constexpr int kMinCellPixels = 3;
constexpr float kMinPanelMetres = 0.5F;
// One with most of what has depth may be smaller: a tray or a turntable, with nothing behind.
constexpr float kMinLonePanelMetres = 0.3F;
constexpr float kMinPanelWidthMetres = 0.05F;
constexpr size_t kMinStretchCells = 5;
constexpr float kMinStretchMetres = 0.25F;
// The sine of 4 degrees.
constexpr float kMinSlant = 0.07F;
// A plane with this share of the picture's rim runs out of the picture.
constexpr float kMinRimShare = 0.3F;
// Objects hide a part of the panel that they stand on.
constexpr float kMarginMetres = 0.12F;
// The cosine of 12 degrees.
constexpr float kMinParallel = 0.978F;

// The ends of each run of cells along a row have the same hull as all of them.
std::vector<int> RunEnds(std::span<const int> cells) {
  std::vector<int> ends;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i == 0 || i + 1 == cells.size() || cells[i - 1] + 2 != cells[i + 1])
      ends.push_back(cells[i]);
  }
  return ends;
}

Panel PanelAround(const FlatCells& flat, std::span<const int> cells, const PointGrid& grid) {
  const cv::Point3f& normal = flat.normal;
  const cv::Point3f u = Normalised(
      normal.cross(std::abs(normal.x) < 0.7F ? cv::Point3f(1, 0, 0) : cv::Point3f(0, 1, 0)));
  const cv::Point3f v = normal.cross(u);
  std::vector<cv::Point2f> places;
  for (const int cell : RunEnds(cells)) {
    const cv::Point3f offset = grid[cell] - flat.centroid;
    places.emplace_back(offset.dot(u), offset.dot(v));
  }
  const cv::RotatedRect rectangle = cv::minAreaRect(places);
  const auto turn = static_cast<float>(rectangle.angle * CV_PI / 180);
  const cv::Point3f along = u * std::cos(turn) + v * std::sin(turn);
  return {flat.centroid + u * rectangle.center.x + v * rectangle.center.y,
          normal,
          along,
          normal.cross(along),
          rectangle.size.width / 2,
          rectangle.size.height / 2,
          static_cast<int>(cells.size()) * grid.cell_pixels() * grid.cell_pixels()};
}

// The stretches of a plane's cells that hang together, the largest first. Tops of boxes that happen
// to be level are no table.
std::vector<std::vector<int>> Stretches(const FlatCells& flat, const PointGrid& grid) {
  cv::Mat1b marks = cv::Mat1b::zeros(grid.size());
  for (const int cell : flat.cells) marks(cell) = 255;
  // Cells beside a hole have no normal, and so are in no plane.
  cv::morphologyEx(marks, marks, cv::MORPH_CLOSE, cv::Mat());
  cv::Mat1i numbers;
  std::vector<std::vector<int>> stretches(cv::connectedComponents(marks, numbers, 8, CV_32S));
  for (const int cell : flat.cells) stretches[numbers(cell)].push_back(cell);
  std::ranges::stable_sort(stretches, std::greater(), &std::vector<int>::size);
  return stretches;
}

float RimShare(const FlatCells& flat, const PointGrid& grid) {
  const auto inset = [&](int cells) {
    return cv::Rect(cells, cells, std::max(0, grid.size().width - 2 * cells),
                    std::max(0, grid.size().height - 2 * cells));
  };
  const cv::Rect outer = inset(PointGrid::kBorder + 1);
  const cv::Rect inner = inset(PointGrid::kBorder + 2 + LongerSide(grid.size()) / 16);
  const auto on_rim = std::ranges::count_if(
      flat.cells, [&](int cell) { return !inner.contains(grid.PlaceOf(cell)); });
  return static_cast<float>(on_rim) / std::max(1, outer.area() - inner.area());
}

// The front edges of a shelf lie in one plane too, but more is seen through it than of it.
bool IsSolid(const Panel& panel, std::span<const int> cells, const PointGrid& grid) {
  std::vector<cv::Point> places;
  for (const int cell : RunEnds(cells)) places.push_back(grid.PlaceOf(cell));
  std::vector<cv::Point> hull;
  cv::convexHull(places, hull);
  cv::Mat1b within = cv::Mat1b::zeros(grid.size());
  cv::fillConvexPoly(within, hull, 255);
  size_t behind = 0;
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    behind += within.data[cell] != 0 && panel.HeightOf(grid[cell]) < -0.03F ? 1 : 0;
  }
  return behind < cells.size();
}

// A plane that is solid and long enough for furniture, at least with all its stretches together.
struct Prospect {
  Panel panel;
  // Whether one stretch alone is, or it runs out of the picture.
  bool sure = false;
};

std::optional<Prospect> ToProspect(const FlatCells& flat, const PointGrid& grid,
                                   const cv::Mat3b& rgb) {
  // Points along an object's silhouette lie in a plane through the camera.
  if (-flat.normal.dot(Normalised(flat.centroid)) < kMinSlant) return std::nullopt;
  const bool runs_out = RimShare(flat, grid) > kMinRimShare;
  const bool lone = 2 * std::ssize(flat.cells) > grid.PointCount();
  const auto is_large = [&](const Panel& panel) {
    return runs_out || (panel.LengthMetres() > (lone ? kMinLonePanelMetres : kMinPanelMetres) &&
                        panel.WidthMetres() > kMinPanelWidthMetres);
  };
  if (!is_large(PanelAround(flat, flat.cells, grid))) return std::nullopt;

  const std::vector<std::vector<int>> stretches = Stretches(flat, grid);
  const bool sure = is_large(PanelAround(flat, stretches.front(), grid));
  std::vector<int> cells;
  for (const std::vector<int>& stretch : stretches) {
    if (stretch.size() < kMinStretchCells) break;
    // Small faces of several objects lie in one plane by chance.
    if (!sure && PanelAround(flat, stretch, grid).LengthMetres() < kMinStretchMetres) continue;
    cells.insert(cells.end(), stretch.begin(), stretch.end());
  }
  if (cells.empty()) return std::nullopt;
  Panel panel = PanelAround(flat, cells, grid);
  if (!is_large(panel) || !IsSolid(panel, cells, grid)) return std::nullopt;
  panel.mean_rgb = MeanColour(cells, grid, rgb);
  return Prospect{panel, sure};
}

// A shelf's side, which boards divide, is of the boards' material and square to them.
bool AreOfOnePiece(const Panel& a, const Panel& b) {
  const float cosine = std::abs(a.normal.dot(b.normal));
  return (cosine > 0.9986F || cosine < 0.05F) && IsSameMaterial(a.mean_rgb, b.mean_rgb);
}

}  // namespace

bool IsSameMaterial(const cv::Point3f& rgb, const cv::Point3f& other_rgb) {
  const float light = Length(rgb) / (Length(other_rgb) + 1);
  return light > 0.35F && light < 1.6F && Length(rgb - other_rgb * light) < 2 + 0.04F * Length(rgb);
}

Room::Room(const Frame& frame) {
  const cv::Size size = frame.rgb.size();
  const PointGrid grid(frame, {{0, 0}, size},
                       std::max(kMinCellPixels, CellPixelsFor(size, kCells)));
  noise_ = grid.NoiseMetres(1);
  std::vector<Prospect> prospects;
  for (const FlatCells& flat : FindPlanes(grid, kBendMetres)) {
    if (const auto prospect = ToProspect(flat, grid, frame.rgb)) prospects.push_back(*prospect);
  }
  for (const Prospect& prospect : prospects) {
    const auto vouches = [&](const Prospect& other) {
      return other.sure && AreOfOnePiece(prospect.panel, other.panel);
    };
    if (prospect.sure || std::ranges::any_of(prospects, vouches)) panels_.push_back(prospect.panel);
  }
}

float Room::Clearance(const cv::Point3f& point) const {
  float least = 1e9F;
  for (const Panel& panel : panels_) {
    const float distance = std::abs(panel.HeightOf(point));
    if (distance < least && panel.Spans(point, kMarginMetres)) least = distance;
  }
  return least / ToleranceMetres(point.z);
}

bool Room::HasMaterial(const cv::Point3f& rgb) const {
  return std::ranges::any_of(
      panels_, [&](const Panel& panel) { return IsSameMaterial(rgb, panel.mean_rgb); });
}

std::optional<cv::Point3f> Room::Up(std::span<const cv::Point3f> points, float reach_metres) const {
  constexpr float kTouchMetres = 0.02F;
  std::vector<float> contacts(panels_.size());
  for (size_t i = 0; i < panels_.size(); ++i) {
    for (const cv::Point3f& point : points) {
      const float height = panels_[i].HeightOf(point);
      if (height < -ToleranceMetres(point.z) || height > reach_metres ||
          !panels_[i].Spans(point, kMarginMetres))
        continue;
      contacts[i] += std::exp(-height / kTouchMetres);
    }
  }
  std::optional<cv::Point3f> up;
  float best = 0;
  for (const Panel& panel : panels_) {
    float score = 0;
    for (size_t i = 0; i < panels_.size(); ++i) {
      if (panels_[i].normal.dot(panel.normal) > kMinParallel) score += contacts[i];
    }
    // Of the boards of one shelf the first has the best normal. Most cameras are about upright.
    score *= 1 - 0.5F * panel.normal.y;
    if (score <= 1.2F * best) continue;
    best = score;
    up = panel.normal;
  }
  return up;
}

const Panel* Room::SupportOf(const cv::Point3f& point, const cv::Point3f& up) const {
  const Panel* support = nullptr;
  for (const Panel& panel : panels_) {
    const float height = panel.HeightOf(point);
    if (panel.normal.dot(up) > kMinParallel && height > 0 && panel.Spans(point, kMarginMetres) &&
        (!support || height < support->HeightOf(point))) {
      support = &panel;
    }
  }
  return support;
}

}  // namespace whatsit
