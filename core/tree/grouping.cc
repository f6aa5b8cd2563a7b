#include "core/tree/grouping.h"

#include <map>

namespace whatsit {

Grouping::Grouping(std::span<const int> labels) : nodes_(labels.size(), kNone) {
  std::map<int, std::vector<int>> members_by_label;
  for (int member = 0; member < member_count(); ++member) {
    if (labels[member] != kNone) members_by_label[labels[member]].push_back(member);
  }
  parents_.assign(members_by_label.size(), kNone);
  members_.assign(members_by_label.size(), kNone);
  for (const auto& [label, members] : members_by_label) {
    const int group = groups().count;
    children_.push_back({node_count(), static_cast<int>(members.size())});
    for (const int member : members) {
      nodes_[member] = node_count();
      parents_.push_back(group);
      members_.push_back(member);
    }
  }
}

}  // namespace whatsit
