#include "core/model/advisor.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "core/base/parallel.h"
#include "core/model/tree_parts.h"
#include "core/tree/search.h"

namespace whatsit {
namespace {

// The spacing of four even views, and a little more.
constexpr float kMaxGapDegrees = 91;

constexpr int kMaxViewsExamined = 24;
constexpr int kRivalsExamined = 4;
constexpr float kMinConfusedShare = 0.25F;
// Below this cosine two views are not alike, however far the object's own other views are.
constexpr float kMinLikeness = 0.75F;

// The other object that has a view more like this one than any of its own other views, if any.
std::optional<int> CloserObject(const TreeParts& parts, const Grouping& trunk, int object,
                                int view) {
  const Appearance& appearance = parts.objects[object]->appearances.back();
  const Embedding embedding = appearance.EmbeddingOf(view);
  Vector own = appearance.identities.Dots(embedding.identity);
  own[view] = kMinLikeness;
  float best = own.maxCoeff();
  std::optional<int> closer;
  for (const Descent& rival :
       Descend(trunk, parts.trunk_weights, TreeInput(embedding, parts.space->tier_count()),
               kRivalsExamined)) {
    if (rival.member == object) continue;
    const float cosine = parts.objects[rival.member]
                             ->appearances.back()
                             .identities.Dots(embedding.identity)
                             .maxCoeff();
    if (cosine <= best) continue;
    best = cosine;
    closer = rival.member;
  }
  return closer;
}

struct Mixup {
  int object = 0;
  int other = 0;
  float share = 0;
};

Mixup WorstMixup(const TreeParts& parts, const Grouping& trunk, int object) {
  const std::vector<int> views =
      Random(0).Sample(kMaxViewsExamined, parts.objects[object]->view_count());
  std::map<int, int> counts;
  Mixup worst{.object = object};
  for (const int view : views) {
    const std::optional<int> other = CloserObject(parts, trunk, object, view);
    if (!other) continue;
    const float share = static_cast<float>(++counts[*other]) / views.size();
    if (share > worst.share) worst = {object, *other, share};
  }
  return worst;
}

}  // namespace

std::vector<Advice> FindConfusions(const TreeParts& parts, std::span<const int> objects) {
  const Grouping trunk(NumberCategories(parts.categories));
  std::vector<Mixup> mixups =
      ParallelMap(objects.size(), [&](int i) { return WorstMixup(parts, trunk, objects[i]); });
  std::ranges::stable_sort(mixups, std::greater(), &Mixup::share);
  std::set<std::pair<int, int>> told;
  std::vector<Advice> advice;
  for (const auto& [object, other, share] : mixups) {
    if (share < kMinConfusedShare || !told.insert(std::minmax(object, other)).second) continue;
    advice.push_back({parts.objects[object]->id, Confusion{parts.objects[other]->id, share}});
  }
  return advice;
}

void AdviseOnViews(const TrainingObject& object, std::vector<Advice>& advice) {
  const int count = static_cast<int>(object.views.size());
  if (count < kRecommendedViews) advice.push_back({object.id, FewViews{count, kRecommendedViews}});

  std::set<float> angles;
  for (const TrainingView& view : object.views) {
    if (view.viewpoint.angle_degrees) angles.insert(*view.viewpoint.angle_degrees);
  }
  if (angles.size() < 2) return;
  const auto width = [](const AngleGap& gap) {
    return WrapDegrees(gap.to_degrees - gap.from_degrees);
  };
  AngleGap widest;
  float previous = *angles.rbegin();
  for (const float angle : angles) {
    widest = std::ranges::max(widest, AngleGap{previous, angle}, {}, width);
    previous = angle;
  }
  if (width(widest) > kMaxGapDegrees) advice.push_back({object.id, widest});
}

}  // namespace whatsit
