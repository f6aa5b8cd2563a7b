#include "core/model/inheritance.h"

#include <map>
#include <utility>
#include <vector>

namespace whatsit {
namespace {

// What makes a node the same in two trees: its group's name, and its own unless it is that group.
using NodeKey = std::pair<std::string, std::optional<std::string>>;

struct KeyedNodes {
  Grouping nodes;
  std::vector<NodeKey> keys;
};

template <typename KeyOfMember>
KeyedNodes Key(Grouping nodes, const KeyOfMember& key_of_member) {
  std::vector<NodeKey> keys(nodes.node_count());
  for (int node = nodes.groups().count; node < nodes.node_count(); ++node) {
    keys[node] = key_of_member(nodes.MemberAt(node));
    keys[nodes.Parent(node)] = {keys[node].first, std::nullopt};
  }
  return {std::move(nodes), std::move(keys)};
}

template <typename Objects>
KeyedNodes KeyTrunk(const Objects& objects, std::span<const std::string> categories) {
  return Key(Grouping(NumberCategories(categories)), [&](int object) {
    const std::string& id = objects[object]->id;
    return NodeKey(categories[object].empty() ? "alone " + id : "in " + categories[object], id);
  });
}

KeyedNodes KeyBranch(const TaughtObject& object) {
  const BranchLayout& branch = object.branch;
  return Key(branch.nodes, [&](int view) {
    const float slice_degrees =
        branch.angles_degrees[branch.nodes.Parent(branch.nodes.NodeOf(view))];
    return NodeKey(std::to_string(slice_degrees), object.view_ids[view]);
  });
}

Matrix Inherit(const KeyedNodes& old, const QuantisedMatrix& old_weights, const KeyedNodes& now,
               Random& random) {
  std::map<NodeKey, int> old_rows;
  for (int node = 0; node < old.nodes.node_count(); ++node) old_rows[old.keys[node]] = node;

  Matrix weights = Matrix::Zero(now.nodes.node_count(), old_weights.cols());
  const auto fill = [&](NodeRange siblings) {
    std::vector<int> kept;
    std::vector<int> fresh;
    for (int node = siblings.first; node < siblings.first + siblings.count; ++node) {
      const auto found = old_rows.find(now.keys[node]);
      (found == old_rows.end() ? fresh : kept).push_back(node);
      if (found != old_rows.end()) weights.row(node) = old_weights.Row(found->second);
    }
    if (kept.empty()) return;
    for (const int node : fresh) weights.row(node) = weights.row(kept[random.Below(kept.size())]);
    // The beam needs siblings to sum to zero. Neither the loss nor the greedy rule can tell.
    auto family = weights.middleRows(siblings.first, siblings.count);
    family.rowwise() -= MeanRow(family);
  };
  fill(now.nodes.groups());
  for (int group = 0; group < now.nodes.groups().count; ++group) fill(now.nodes.Children(group));
  return weights;
}

}  // namespace

Matrix InheritTrunk(const TreeParts& parent, std::span<const TaughtObject* const> objects,
                    std::span<const std::string> categories, Random random) {
  return Inherit(KeyTrunk(parent.objects, parent.categories), parent.trunk_weights,
                 KeyTrunk(objects, categories), random);
}

Matrix InheritBranch(const TaughtObject* earlier, const TaughtObject& object, Random random) {
  if (earlier == nullptr)
    return Matrix::Zero(object.branch.nodes.node_count(), TreeInputSize(object.appearances.size()));
  return Inherit(KeyBranch(*earlier), earlier->branch_weights, KeyBranch(object), random);
}

}  // namespace whatsit
