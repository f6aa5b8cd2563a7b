#pragma once

#include <span>
#include <vector>

#include "core/base/angles.h"
#include "core/tree/grouping.h"

namespace whatsit {

// The view level cuts the turn into this many slices (Lai et al. 2011, section 3.1).
inline constexpr int kViewSlices = 8;

// The view and pose nodes below one instance: a pose for each taught view that has an angle, and a
// view for each slice that has a pose.
struct BranchLayout {
  BranchLayout() : BranchLayout(std::span<const Viewpoint>()) {}
  explicit BranchLayout(std::span<const Viewpoint> viewpoints);

  Grouping nodes;
  // By node: the middle of a view's slice, or a pose's own angle.
  std::vector<float> angles_degrees;
};

// All nodes of an Object-Pose Tree, as rows of one matrix: the trunk of categories and instances,
// and then each instance's branch.
class TreeLayout {
 public:
  // One category label and one branch per instance.
  TreeLayout(std::span<const int> categories, std::vector<BranchLayout> branches);

  const Grouping& trunk() const { return trunk_; }
  const BranchLayout& branch(int instance) const { return branches_[instance]; }
  int FirstRowOfBranch(int instance) const { return first_rows_[instance]; }
  int row_count() const { return first_rows_.back(); }

 private:
  Grouping trunk_;
  std::vector<BranchLayout> branches_;
  std::vector<int> first_rows_;
};

}  // namespace whatsit
