#include "core/tree/search.h"

#include <algorithm>
#include <functional>

namespace whatsit {
namespace {

void KeepBest(std::vector<Descent>& descents, int count) {
  const auto last = descents.begin() + std::min<ptrdiff_t>(count, std::ssize(descents));
  std::ranges::partial_sort(descents, last, std::greater(), &Descent::score);
  descents.erase(last, descents.end());
}

}  // namespace

std::vector<Descent> Descend(const Grouping& nodes, const QuantisedMatrix& weights, const Vector& x,
                             int width) {
  const Vector group_scores = weights.Dots(x, 0, nodes.groups().count);
  std::vector<Descent> groups(group_scores.size());
  for (int group = 0; group < group_scores.size(); ++group) {
    groups[group] = {.group = group, .group_score = group_scores[group]};
  }
  KeepBest(groups, width);

  std::vector<Descent> descents;
  for (const Descent& open : groups) {
    const auto [first, count] = nodes.Children(open.group);
    const Vector scores = weights.Dots(x, first, count);
    for (int i = 0; i < count; ++i) {
      descents.push_back({open.group, nodes.MemberAt(first + i), open.group_score, scores[i]});
    }
  }
  KeepBest(descents, width);
  return descents;
}

}  // namespace whatsit
