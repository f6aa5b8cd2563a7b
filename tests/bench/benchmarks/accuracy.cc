// Every split, with one set of defaults, through the CLI and the server.

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "tests/bench/trials.h"

namespace whatsit::bench {
namespace {

constexpr char kInstance[] = "instance_accuracy";
constexpr char kCategory[] = "category_accuracy";
constexpr char kMeanError[] = "angle_error_mean_degrees";
constexpr char kNamed[] = "known_named_rate";
constexpr char kStrangersNamed[] = "stranger_named_rate";

// `goals`, and those for every split that asks about taught objects.
std::vector<Goal> Trustworthy(std::vector<Goal> goals = {}) {
  goals.push_back(AtMost("wrong_name_rate", 0.005));
  goals.push_back(AtMost("expected_calibration_error", 0.03));
  return goals;
}

// Teaches only `count` objects, chosen in several ways. All others become strangers, which are so
// many that every seventh view of theirs is enough.
auto FewObjects(int count, int choices) {
  return [=](const Split& whole) {
    const std::vector<std::string> instances = InstancesOf(whole.taught);
    Random random(count);
    std::vector<Split> splits(choices, whole);
    for (Split& split : splits) {
      std::set<std::string> chosen;
      for (const int i : random.Sample(count, instances.size())) chosen.insert(instances[i]);
      const auto is_stranger = [&](const Entry& view) { return !chosen.contains(view.instance); };
      std::erase_if(split.taught, is_stranger);
      std::erase_if(split.asked,
                    [&](const Entry& view) { return is_stranger(view) && view.line % 7 != 0; });
    }
    return splits;
  };
}

// ETH-80's apples, pears and tomatoes have no front.
std::vector<Split> AskOrientedCategories(Split split) {
  const std::set<std::string> oriented = {"car", "cow", "cup", "dog", "horse"};
  std::erase_if(split.asked, [&](const Entry& view) { return !oriented.contains(view.category); });
  return {std::move(split)};
}

auto WithoutMasks(std::vector<Entry> Split::* side) {
  return [side](Split split) {
    for (Entry& view : split.*side) view.mask.clear();
    return std::vector{std::move(split)};
  };
}

std::vector<Split> AskWithoutDepth(Split split) {
  for (Entry& view : split.asked) view.depth.clear();
  return {std::move(split)};
}

std::vector<Trial> Trials() {
  const std::vector<Goal> open_set =
      Trustworthy({AtLeast(kNamed, 0.98), AtMost(kStrangersNamed, 0.01)});
  return {
      {"coil-100/views36", "", Trustworthy({AtLeast(kInstance, 0.999), AtMost(kMeanError, 0.8)})},
      {"coil-100/views18", "", Trustworthy({AtLeast(kInstance, 0.999), AtMost(kMeanError, 1.2)})},
      {"coil-100/views8", "", Trustworthy({AtLeast(kInstance, 0.9995), AtMost(kMeanError, 3.5)})},
      {"coil-100/views8", "70-objects", open_set, FewObjects(70, 3)},
      {"coil-100/views4", "", Trustworthy({AtLeast(kInstance, 0.986)})},
      {"coil-100/open", "70-objects", open_set},
      {"coil-100/open", "10-objects", open_set, FewObjects(10, 3)},
      {"coil-100/open", "3-objects", open_set, FewObjects(3, 5)},
      {"coil-100/open", "1-object", open_set, FewObjects(1, 10)},
      {"eth-80/height", "masks",
       Trustworthy({AtLeast(kInstance, 0.993), AtLeast(kCategory, 0.985)})},
      {"eth-80/height",
       "oriented",
       {AtLeast("pose_mean_given_instance", 0.95)},
       AskOrientedCategories},
      {"eth-80/height", "asked-unmasked", Trustworthy(), WithoutMasks(&Split::asked)},
      {"eth-80/height", "taught-unmasked", Trustworthy(), WithoutMasks(&Split::taught)},
      {"eth-80/unseen", "", {AtLeast(kCategory, 0.95)}},
      {"eth-80/open", "",
       Trustworthy({AtLeast(kNamed, 0.85), AtMost(kStrangersNamed, 0.1),
                    AtLeast("stranger_category_rate", 0.9)})},
      {"rgbd-objects/height", "with-depth", Trustworthy({AtLeast(kInstance, 0.99)})},
      {"rgbd-objects/height", "asked-without", Trustworthy(), AskWithoutDepth},
      {"rendered/views8", "", Trustworthy()},
      {"rendered/open", "", Trustworthy()},
  };
}

// The two papers' own methods.
std::vector<Trial> PaperTrials() {
  return {
      {.split = "coil-100/views36",
       .variant = "eigenspace",
       .goals = {AtLeast(kInstance, 0.995), AtMost("angle_error_median_degrees", 1)},
       .method = "eigenspace"},
      {.split = "coil-100/views36", .variant = "lai", .method = "lai"},
      {.split = "eth-80/height", .variant = "eigenspace", .method = "eigenspace"},
      {.split = "eth-80/height", .variant = "lai", .method = "lai"},
      {.split = "rendered/views8", .variant = "eigenspace", .method = "eigenspace"},
      {.split = "rendered/views8", .variant = "lai", .method = "lai"},
  };
}

const bool kAccuracy =
    Register({"accuracy", "every split, with the default settings",
              [](Context& context) { return RunTrials(context, Trials()); }, NamesOf(Trials())});

const bool kMethods = Register({"methods", "train --method eigenspace and --method lai",
                                [](Context& context) { return RunTrials(context, PaperTrials()); },
                                NamesOf(PaperTrials())});

}  // namespace
}  // namespace whatsit::bench
