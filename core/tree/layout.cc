#include "core/tree/layout.h"

#include <utility>

namespace whatsit {
namespace {

constexpr float kSliceDegrees = 360.F / kViewSlices;

// Slices are centred on multiples of their width, where people tend to take pictures.
int SliceOf(float angle_degrees) {
  return static_cast<int>(WrapDegrees(angle_degrees + kSliceDegrees / 2) / kSliceDegrees);
}

std::vector<int> Slices(std::span<const Viewpoint> viewpoints) {
  std::vector<int> slices;
  slices.reserve(viewpoints.size());
  for (const auto& [angle, elevation] : viewpoints)
    slices.push_back(angle ? SliceOf(*angle) : Grouping::kNone);
  return slices;
}

}  // namespace

BranchLayout::BranchLayout(std::span<const Viewpoint> viewpoints)
    : nodes(Slices(viewpoints)), angles_degrees(nodes.node_count()) {
  for (int pose = nodes.groups().count; pose < nodes.node_count(); ++pose) {
    angles_degrees[pose] = *viewpoints[nodes.MemberAt(pose)].angle_degrees;
    angles_degrees[nodes.Parent(pose)] = kSliceDegrees * SliceOf(angles_degrees[pose]);
  }
}

TreeLayout::TreeLayout(std::span<const int> categories, std::vector<BranchLayout> branches)
    : trunk_(categories), branches_(std::move(branches)), first_rows_{trunk_.node_count()} {
  for (const BranchLayout& branch : branches_)
    first_rows_.push_back(row_count() + branch.nodes.node_count());
}

}  // namespace whatsit
