#include "core/scene/bodies.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/scene/disjoint_sets.h"
#include "core/scene/footing.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

// A convex part of this size is an object, whatever it rests on.
constexpr float kLargeSquareMetres = 45e-4F;
// One of this size is an object if it stands, and differs in colour from what it touches.
constexpr float kMediumSquareMetres = 14e-4F;
constexpr float kMinColourDistance = 30;
constexpr float kMaxHiddenMetres = 0.3F;

bool Hangs(Footing footing) { return footing == Footing::kNone || footing == Footing::kLegs; }

bool IsOwnObject(const PartShape& part, Footing footing, const PartShape& larger,
                 const Border& border) {
  if (part.area_square_metres > kLargeSquareMetres) return true;
  if (Hangs(footing)) return false;
  if (part.area_square_metres < kMediumSquareMetres) return false;
  return (border.touching == 0 && footing != Footing::kHidden) ||
         Length(part.mean_rgb - larger.mean_rgb) > kMinColourDistance;
}

bool Stands(const PartShape& part, Footing footing, const Room& room) {
  if (footing == Footing::kNone || footing == Footing::kBelow || part.WidthMetres() < 0.008F)
    return false;
  // Such parts, if they have a panel's colour, are more of the furniture.
  const bool slender = part.length_metres > std::max(0.2F, 8 * part.WidthMetres());
  const bool suspect = part.at_edge || (slender && footing != Footing::kPanel);
  return !suspect || !room.HasMaterial(part.mean_rgb);
}

// The cell at which a surface, having passed from `cell` behind something nearer, comes out again.
std::optional<int> BeyondOccluder(int cell, int step, const CellLabels& labels,
                                  const PointGrid& grid) {
  const int own = labels.of_cell[cell];
  if (labels.of_cell[cell + step] == own) return std::nullopt;
  const int longest = grid.StepsWithin(kMaxHiddenMetres, cell, step);
  int occluder = -1;
  for (int i = 1; i < longest; ++i) {
    const int other = cell + i * step;
    const int label = labels.of_cell[other];
    if (label == CellLabels::kHole || label == occluder) continue;
    if (label == CellLabels::kRoom || label == own) return std::nullopt;
    if (occluder >= 0) return other;
    occluder = label;
  }
  return std::nullopt;
}

// Whether one straight line runs along the surface at both cells, behind what lies between them.
bool AreInLine(int from, int to, int step, const PointGrid& grid) {
  // Clear of the ragged edge.
  from -= 2 * step;
  to += 2 * step;
  const cv::Point3f first = grid.NormalAt(from);
  const cv::Point3f second = grid.NormalAt(to);
  if (first.dot(second) < 0.85F) return false;
  const cv::Point3f chord = grid[to] - grid[from];
  const int middle = from + (to - from) / step / 2 * step;
  return std::abs(chord.dot(first + second)) / 2 < 0.005F + 0.12F * Length(chord) &&
         grid[middle].z < (grid[from].z + grid[to].z) / 2 - 0.01F;
}

// The parts that continue `part` on the far side of something that stands in front of both.
std::vector<int> Continuations(const PartShape& part, const CellLabels& labels,
                               const PointGrid& grid) {
  std::map<int, std::pair<int, int>> agreeing_and_all;
  for (const int cell : part.cells) {
    for (const int step : {1, grid.size().width}) {
      const std::optional<int> beyond = BeyondOccluder(cell, step, labels, grid);
      if (!beyond) continue;
      auto& [agreeing, all] = agreeing_and_all[labels.of_cell[*beyond]];
      ++all;
      agreeing += AreInLine(cell, *beyond, step, grid) ? 1 : 0;
    }
  }
  std::vector<int> others;
  for (const auto& [other, votes] : agreeing_and_all) {
    if (votes.first >= 4 && 3 * votes.first > votes.second) others.push_back(other);
  }
  return others;
}

void Introduce(int a, int b, std::vector<Piece>& pieces) {
  if (std::ranges::find(pieces[a].neighbours, b) != pieces[a].neighbours.end()) return;
  pieces[a].neighbours.push_back(b);
  pieces[b].neighbours.push_back(a);
}

// The neighbour that a part is a limb of, or the part itself.
int HostOf(int own, std::span<const PartShape> parts, std::span<const Footing> footings) {
  int host = own;
  int strongest = 0;
  for (const auto& [other, border] : parts[own].borders) {
    const int contact = 3 * border.touching + border.close;
    const bool smaller = parts[own].area_square_metres <= parts[other].area_square_metres;
    // What hangs in the air is held by its neighbour, though that be the smaller.
    if (contact <= strongest || (!smaller && !Hangs(footings[own])) ||
        IsOwnObject(parts[own], footings[own], parts[other], border)) {
      continue;
    }
    strongest = contact;
    host = other;
  }
  return host;
}

}  // namespace

std::vector<Piece> GroupIntoBodies(std::span<const PartShape> parts, const CellLabels& labels,
                                   const PointGrid& grid, const Room& room,
                                   const std::optional<cv::Point3f>& up) {
  const int count = static_cast<int>(parts.size());
  std::vector<Footing> footings(count, Footing::kNone);
  for (int part = 0; up && part < count; ++part) {
    footings[part] = FootingOf(parts[part], labels, grid, room, *up);
  }

  std::vector<Piece> pieces(count);
  DisjointSets bodies(count);
  DisjointSets heaps(count);
  for (int own = 0; own < count; ++own) {
    bodies.Join(own, HostOf(own, parts, footings));
    for (const int other : Continuations(parts[own], labels, grid)) {
      bodies.Join(own, other);
      heaps.Join(own, other);
      Introduce(own, other, pieces);
    }
    for (const auto& [other, border] : parts[own].borders) {
      if (border.touching + border.close == 0) continue;
      heaps.Join(own, other);
      Introduce(own, other, pieces);
    }
  }

  std::vector<bool> standing(count);
  for (int part = 0; part < count; ++part) {
    if (Stands(parts[part], footings[part], room)) standing[heaps.Root(part)] = true;
  }
  const std::vector<int> numbers = bodies.Numbers();
  for (int part = 0; part < count; ++part) {
    pieces[part].body = numbers[part];
    pieces[part].area_pixels =
        static_cast<int>(parts[part].cells.size()) * grid.cell_pixels() * grid.cell_pixels();
    pieces[part].doubtful = !standing[heaps.Root(part)];
  }
  return pieces;
}

}  // namespace whatsit
