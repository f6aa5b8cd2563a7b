#include "core/report/confusions.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/base/angles.h"

namespace whatsit {
namespace {

bool IsConfused(const Outcome& outcome) {
  if (outcome.IsStranger()) return outcome.answer.instance_named;
  return outcome.truth.instance_taught && outcome.HasCandidate() && !outcome.InstanceIsRight();
}

std::optional<size_t> ViewLike(const Answer& guess, absl::Span<const Outcome> outcomes) {
  std::optional<size_t> nearest;
  float nearest_degrees = 0;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const Truth& truth = outcomes[i].truth;
    if (truth.instance != guess.instance) continue;
    const float degrees =
        DegreesBetween(truth.angle_degrees.value_or(0), guess.angle_degrees.value_or(0));
    if (nearest && degrees >= nearest_degrees) continue;
    nearest = i;
    nearest_degrees = degrees;
  }
  return nearest;
}

}  // namespace

Confusions FindConfusions(absl::Span<const Outcome> outcomes, size_t limit) {
  std::map<std::pair<std::string, std::string>, ConfusedPair> by_pair;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (!IsConfused(outcomes[i])) continue;
    const auto& [truth, answer] = outcomes[i];
    const ConfusedPair first{truth.instance, answer.instance, outcomes[i].IsStranger()};
    ConfusedPair& confusion = by_pair.try_emplace({first.truth, first.guess}, first).first->second;
    confusion.views.push_back(i);
    confusion.named += answer.instance_named ? 1 : 0;
  }

  Confusions found{.total = by_pair.size()};
  for (auto& [pair, confusion] : by_pair) found.worst.push_back(std::move(confusion));
  std::ranges::stable_sort(found.worst, std::greater(), [](const ConfusedPair& confusion) {
    return std::pair(confusion.named, confusion.views.size());
  });
  found.worst.resize(std::min(limit, found.total));
  for (ConfusedPair& confusion : found.worst) {
    std::ranges::stable_sort(confusion.views, std::greater(),
                             [&](size_t view) { return outcomes[view].answer.confidence; });
    confusion.view_of_guess = ViewLike(outcomes[confusion.views.front()].answer, outcomes);
  }
  return found;
}

}  // namespace whatsit
