#pragma once

#include <span>
#include <vector>

namespace whatsit {

struct NodeRange {
  int first = 0;
  int count = 0;
};

// Two levels of a tree: groups, and the members of each. The Object-Pose Tree is one of these for
// categories and instances, and below each instance another for views and poses.
//
// Nodes are numbered groups first and then members, group by group, so that the classifiers of
// siblings are adjacent rows of one matrix.
class Grouping {
 public:
  static constexpr int kNone = -1;

  // Members with equal labels form a group, and groups are ordered by label. A member labelled
  // kNone gets no node.
  explicit Grouping(std::span<const int> labels);

  int node_count() const { return static_cast<int>(parents_.size()); }
  NodeRange groups() const { return {0, static_cast<int>(children_.size())}; }
  NodeRange Children(int group) const { return children_[group]; }
  int Parent(int node) const { return parents_[node]; }

  int member_count() const { return static_cast<int>(nodes_.size()); }
  int NodeOf(int member) const { return nodes_[member]; }  // Or kNone.
  int MemberAt(int node) const { return members_[node]; }

 private:
  std::vector<NodeRange> children_;
  std::vector<int> parents_;
  std::vector<int> nodes_;
  std::vector<int> members_;
};

}  // namespace whatsit
