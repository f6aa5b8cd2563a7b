#include "core/scene/dark_patches.h"

#include <algorithm>
#include <map>

#include "core/scene/part_shapes.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

constexpr size_t kMinCells = 6;
constexpr size_t kMinCellsAlone = 40;
constexpr float kMinColourDistance = 45;
// Of a patch's rim, which a piece must hold to claim it.
constexpr float kMinRimShare = 0.2F;

struct HolePatch {
  std::vector<int> cells;
  // The cells around it.
  std::vector<int> rim;
  // Whether it reaches the edge of the grid, and so may be the sky or a distant wall.
  bool open = false;
};

// `visited` holds 2 for the grid's border.
HolePatch Flood(int seed, const PointGrid& grid, const CellLabels& labels, cv::Mat1b& visited) {
  HolePatch patch{{seed}};
  uint8_t* const marks = visited[0];
  marks[seed] = 1;
  for (size_t next = 0; next < patch.cells.size(); ++next) {
    for (const int step : grid.Steps()) {
      const int cell = patch.cells[next] + step;
      patch.open |= marks[cell] == 2;
      if (marks[cell] != 0) continue;
      const bool hole = labels.of_cell[cell] == CellLabels::kHole;
      (hole ? patch.cells : patch.rim).push_back(cell);
      marks[cell] = hole ? 1 : 0;
    }
  }
  return patch;
}

// The shadow that an object throws in the depth picture has the colours of the room around it.
void DropRoomColours(HolePatch& patch, const PointGrid& grid, const cv::Mat3b& rgb,
                     const CellLabels& labels) {
  constexpr size_t kMaxColours = 16;
  std::vector<cv::Point3f> colours;
  for (size_t i = 0; i < patch.rim.size(); i += 1 + patch.rim.size() / kMaxColours) {
    if (labels.of_cell[patch.rim[i]] != CellLabels::kRoom) continue;
    colours.push_back(ColourOf(patch.rim[i], grid, rgb));
  }
  std::erase_if(patch.cells, [&](int cell) {
    const cv::Point3f own = ColourOf(cell, grid, rgb);
    const auto alike = std::ranges::count_if(colours, [&](const cv::Point3f& colour) {
      return Length(colour - own) < kMinColourDistance;
    });
    return 3 * alike > std::ssize(colours);
  });
}

// The piece that holds most of the rim, if that is enough.
std::optional<int> Claimant(const HolePatch& patch, const CellLabels& labels) {
  std::map<int, int> shares;
  for (const int cell : patch.rim) {
    if (labels.of_cell[cell] >= 0) ++shares[labels.of_cell[cell]];
  }
  if (shares.empty()) return std::nullopt;
  const auto [piece, share] =
      *std::ranges::max_element(shares, {}, [](const auto& p) { return p.second; });
  return share >= kMinRimShare * patch.rim.size() ? std::optional(piece) : std::nullopt;
}

// A patch of its own may yet be the rest of whatever it borders on.
int AddPiece(const HolePatch& patch, CellLabels& labels, std::vector<Piece>& pieces) {
  const int own = labels.part_count++;
  Piece piece{.doubtful = true};
  for (const Piece& other : pieces) piece.body = std::max(piece.body, other.body + 1);
  for (const int cell : patch.rim) {
    const int other = labels.of_cell[cell];
    if (other < 0 || std::ranges::count(piece.neighbours, other) > 0) continue;
    piece.neighbours.push_back(other);
    pieces[other].neighbours.push_back(own);
  }
  pieces.push_back(std::move(piece));
  return own;
}

}  // namespace

void AddDarkPatches(const PointGrid& grid, const cv::Mat3b& rgb, CellLabels& labels,
                    std::vector<Piece>& pieces) {
  cv::Mat1b visited(grid.size(), 2);
  visited(grid.Interior()) = 0;
  const uint8_t* const marks = visited[0];
  for (int seed = 0; seed < grid.cell_count(); ++seed) {
    if (labels.of_cell[seed] != CellLabels::kHole || marks[seed] != 0) continue;
    HolePatch patch = Flood(seed, grid, labels, visited);
    if (patch.open || patch.cells.size() < kMinCells) continue;
    DropRoomColours(patch, grid, rgb, labels);
    std::optional<int> piece = Claimant(patch, labels);
    if (!piece && patch.cells.size() >= kMinCellsAlone) piece = AddPiece(patch, labels, pieces);
    if (!piece) continue;
    for (const int cell : patch.cells) labels.of_cell[cell] = *piece;
    pieces[*piece].area_pixels +=
        static_cast<int>(patch.cells.size()) * grid.cell_pixels() * grid.cell_pixels();
  }
}

}  // namespace whatsit
