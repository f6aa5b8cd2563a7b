#include "core/scene/depth_segmentation.h"

#include <algorithm>

#include "core/scene/bodies.h"
#include "core/scene/dark_patches.h"
#include "core/scene/pinhole.h"
#include "core/scene/trace.h"

namespace whatsit {
namespace {

// At VGA, cells of 4 pixels: 5 mm at arm's length.
constexpr int kCells = 160 * 120;
// Creases between smaller cells drown in the noise.
constexpr int kMinCellPixels = 3;

std::vector<cv::Point3f> SomePoints(std::span<const PartShape> parts, const PointGrid& grid) {
  std::vector<cv::Point3f> points;
  for (const PartShape& part : parts) {
    for (size_t i = 0; i < part.cells.size(); i += 5) points.push_back(grid[part.cells[i]]);
  }
  return points;
}

}  // namespace

DepthSegmentation::DepthSegmentation(const Frame& frame, const Room& room, const cv::Rect& window)
    : frame_(frame),
      room_(room),
      grid_(frame, window, std::max(kMinCellPixels, CellPixelsFor(frame.rgb.size(), kCells))),
      labels_(FindConvexParts(grid_, room, frame.rgb)) {
  labels_.Renumber(AbsorbMinorParts(MeasureParts(labels_, grid_, room, frame.rgb), room));
  const std::vector<PartShape> parts = MeasureParts(labels_, grid_, room, frame.rgb);
  const std::vector<cv::Point3f> points = SomePoints(parts, grid_);
  up_ = frame.up ? cv::Point3f(*frame.up) : room.Up(points);
  // Bottles seen from straight above and things before a wall look alike. Both are objects.
  pieces_ =
      GroupIntoBodies(parts, labels_, grid_, room, up_ ? up_ : room.Up(points, kMaxObjectMetres));
  AddDarkPatches(grid_, frame.rgb, labels_, pieces_);
  cells_by_piece_ = labels_.CellsByPart();
}

Outline DepthSegmentation::OutlineOf(std::span<const int> pieces) const {
  std::vector<int> cells;
  for (const int piece : pieces) {
    cells.insert(cells.end(), cells_by_piece_[piece].begin(), cells_by_piece_[piece].end());
  }
  return TraceOutline(cells, labels_, grid_, room_, frame_);
}

float DepthSegmentation::RoomShare() const {
  int count = 0;
  for (int cell = 0; cell < grid_.cell_count(); ++cell) {
    count += labels_.of_cell[cell] == CellLabels::kRoom && grid_[cell].z < kMaxDepthMetres ? 1 : 0;
  }
  return static_cast<float>(count) / std::max(1, grid_.Interior().area());
}

std::vector<int> DepthSegmentation::PiecesWithin(const cv::Rect& box) const {
  constexpr float kMinInside = 0.7F;
  const cv::Point2f centre = CentreOf(box);
  const int half = grid_.cell_pixels() / 2;
  std::vector<bool> inside(pieces_.size());
  std::vector<int> chosen;
  float best = 0;
  for (int piece = 0; piece < std::ssize(pieces_); ++piece) {
    int count = 0;
    float weight = 0;
    for (const int cell : cells_by_piece_[piece]) {
      const cv::Point pixel = grid_.CornerOf(grid_.PlaceOf(cell)) + cv::Point(half, half);
      if (!box.contains(pixel)) continue;
      ++count;
      weight += (1 - std::abs(pixel.x - centre.x) * 2 / box.width) *
                (1 - std::abs(pixel.y - centre.y) * 2 / box.height);
    }
    inside[piece] = count >= kMinInside * cells_by_piece_[piece].size();
    if (!inside[piece] || weight <= best) continue;
    best = weight;
    chosen = {piece};
  }
  // The most central piece, and all inside the box that hang together with it.
  for (size_t next = 0; next < chosen.size(); ++next) {
    inside[chosen[next]] = false;
    for (const int neighbour : pieces_[chosen[next]].neighbours) {
      if (inside[neighbour]) chosen.push_back(neighbour);
      inside[neighbour] = false;
    }
  }
  return chosen;
}

}  // namespace whatsit
