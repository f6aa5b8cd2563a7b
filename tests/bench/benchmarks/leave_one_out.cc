// ETH-80's own protocol for categories, in ten folds that each leave out one object per category.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "tests/bench/trials.h"

namespace whatsit::bench {
namespace {

std::vector<Split> Folds(const Split& split) {
  std::vector<Entry> views = split.taught;
  views.insert(views.end(), split.asked.begin(), split.asked.end());
  std::map<std::string, size_t> fold_of_instance;
  std::map<std::string, size_t> instances_in_category;
  size_t fold_count = 0;
  for (const Entry& view : views) {
    if (fold_of_instance.contains(view.instance)) continue;
    fold_of_instance[view.instance] = instances_in_category[view.category]++;
    fold_count = std::max(fold_count, instances_in_category[view.category]);
  }
  std::vector<Split> folds(fold_count);
  for (size_t i = 0; i < fold_count; ++i) {
    for (const Entry& view : views) {
      (fold_of_instance[view.instance] == i ? folds[i].asked : folds[i].taught).push_back(view);
    }
  }
  return folds;
}

absl::Status Run(Context& context) {
  return RunTrials(context,
                   {{"eth-80/unseen", "10-folds", {AtLeast("category_accuracy", 0.96)}, Folds}});
}

const bool kRegistered =
    Register({.name = "leave-one-out",
              .summary = "the category of each ETH-80 object when it is not taught",
              .run = Run,
              .slow = true});

}  // namespace
}  // namespace whatsit::bench
