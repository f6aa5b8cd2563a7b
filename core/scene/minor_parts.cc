#include <algorithm>
#include <numeric>

#include "core/scene/bodies.h"
#include "core/scene/disjoint_sets.h"
#include "core/scene/pinhole.h"

namespace whatsit {
namespace {

constexpr float kMinAreaSquareMetres = 7e-4F;
constexpr float kMinWidthMetres = 0.012F;
constexpr size_t kMinCells = 10;
// Of the colours of one material, of which two faces may be lit differently.
constexpr float kMaxPlainSpread = 36;

bool HasColourOf(const PartShape& part, const cv::Point3f& rgb) {
  return part.colour_spread < kMaxPlainSpread && IsSameMaterial(part.mean_rgb, rgb);
}

bool HasPanelsColour(const PartShape& part, const Room& room) {
  return part.colour_spread < kMaxPlainSpread && room.HasMaterial(part.mean_rgb);
}

// Such as a shelf's side. An object meets the room at its foot only, unless it is low and flat.
bool IsBuiltIn(const PartShape& part) {
  int in_sight = part.perimeter - part.out_of_sight;
  for (const auto& [other, border] : part.borders) in_sight -= border.hidden;
  const float share = part.flat && part.length_metres > 0.25F ? 0.33F : 0.45F;
  return part.touching_room > share * in_sight && part.clearance > 8 &&
         part.colour_spread < kMaxPlainSpread && (part.flat || part.length_metres > 0.45F);
}

// Such as a board's edge, or a place where the sensor bends the table.
bool IsRidge(const PartShape& part, const Room& room) {
  if (part.length_metres > 0.3F && part.WidthMetres() < 0.035F && HasPanelsColour(part, room)) {
    return true;
  }
  const bool thin = part.WidthMetres() < 0.025F && part.length_metres > 10 * part.WidthMetres();
  return (part.clearance < 2.5F || thin) && HasColourOf(part, part.room_rgb);
}

bool IsFurniture(const PartShape& part, const Room& room) {
  return part.length_metres > kMaxObjectMetres || IsBuiltIn(part) || IsRidge(part, room);
}

bool IsSlight(const PartShape& part) {
  return part.area_square_metres < kMinAreaSquareMetres || part.WidthMetres() < kMinWidthMetres ||
         part.cells.size() < kMinCells;
}

// How strongly a part belongs to the neighbour beyond a border. Zero for not at all.
int Attachment(const PartShape& part, const Border& border, const PartShape& neighbour) {
  const int contact = 3 * border.touching + border.close;
  // The near wall of a vessel hides the foot of its far wall, however wide it is.
  const bool same_vessel = cv::norm(part.centroid - neighbour.centroid) <
                           std::min(part.length_metres, neighbour.length_metres);
  if (part.hollow && same_vessel) return contact + 3 * border.hidden;
  const bool sunk_in = 2 * border.hidden > border.touching &&
                       10 * (border.touching + border.hidden) > 7 * part.perimeter;
  if (sunk_in && same_vessel) return contact + border.hidden;
  if (!IsSlight(part)) return 0;
  // Of a vessel that is seen from the side, only the far rim shows above the near one.
  const bool far_rim = 4 * border.hidden > part.perimeter &&
                       cv::norm(part.centroid - neighbour.centroid) < neighbour.length_metres;
  return far_rim ? contact + border.hidden : contact;
}

}  // namespace

std::vector<int> AbsorbMinorParts(std::span<const PartShape> parts, const Room& room) {
  const int count = static_cast<int>(parts.size());
  std::vector<bool> furniture(count);
  for (int part = 0; part < count; ++part) furniture[part] = IsFurniture(parts[part], room);
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int part) { return parts[part].cells.size(); });

  // Each part joins one neighbour at most, so none makes a bridge between two objects.
  DisjointSets sets(count);
  for (const int own : order) {
    if (furniture[own] && parts[own].cells.size() >= kMinCells) continue;
    int host = own;
    int strongest = 0;
    for (const auto& [other, border] : parts[own].borders) {
      if (sets.Root(other) == sets.Root(own)) continue;
      const bool alike = HasColourOf(parts[own], parts[other].mean_rgb);
      // Shreds of a board that is seen at a grazing angle border on what stands on it.
      const bool shred = IsSlight(parts[own]) && HasPanelsColour(parts[own], room);
      if (!alike && (furniture[other] || shred)) continue;
      const int attachment = Attachment(parts[own], border, parts[other]);
      if (attachment <= strongest) continue;
      strongest = attachment;
      host = other;
    }
    sets.Join(own, host);
  }

  std::vector<size_t> cells(count);
  for (int part = 0; part < count; ++part) cells[sets.Root(part)] += parts[part].cells.size();
  std::vector<int> by_root(count, CellLabels::kHole);
  int kept = 0;
  for (int root = 0; root < count; ++root) {
    if (cells[root] >= kMinCells) by_root[root] = furniture[root] ? CellLabels::kRoom : kept++;
  }
  std::vector<int> numbers(count);
  for (int part = 0; part < count; ++part) numbers[part] = by_root[sets.Root(part)];
  return numbers;
}

}  // namespace whatsit
