#include "core/model/fold.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "core/base/parallel.h"

namespace whatsit {
namespace {

// One in so many views, objects with rings, and categories is held out.
constexpr int kViewPeriod = 6;
constexpr int kRingPeriod = 3;
constexpr float kRingHalfWidthDegrees = 5;
constexpr int kCategoryPeriod = 6;
// More trials of one picture would tell little that is new.
constexpr int kCopiesTried = 2;

// Dealt category by category, so that a category keeps some instances unless it is held out whole.
std::vector<bool> ChooseStrangers(int fold, std::span<const int> categories) {
  std::vector<int> order(categories.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int object) { return categories[object]; });
  std::vector<bool> strangers(categories.size());
  for (int turn = 0; turn < std::ssize(order); ++turn) {
    const int object = order[turn];
    strangers[object] =
        turn % Fold::kCount == fold || categories[object] % kCategoryPeriod == 2 * fold + 1;
  }
  return strangers;
}

bool IsOnRing(const TrainingView& view, float ring_degrees) {
  const std::optional<float>& elevation = view.viewpoint.elevation_degrees;
  return elevation && std::abs(*elevation - ring_degrees) <= kRingHalfWidthDegrees;
}

// The middle one of the taught elevations, unless all views are at about that one.
std::optional<float> MiddleRing(const TrainingObject& object) {
  std::set<float> elevations;
  for (const TrainingView& view : object.views) {
    if (view.viewpoint.elevation_degrees) elevations.insert(*view.viewpoint.elevation_degrees);
  }
  if (elevations.empty()) return std::nullopt;
  const float middle = *std::next(elevations.begin(), elevations.size() / 2);
  const bool only =
      std::ranges::all_of(object.views, [&](const auto& view) { return IsOnRing(view, middle); });
  return only ? std::nullopt : std::optional(middle);
}

}  // namespace

Fold::Fold(int index, const TrainingSet& set, std::span<const int> categories, const Study& study)
    : set_(set),
      categories_(categories),
      study_(study),
      strangers_(ChooseStrangers(index, categories)),
      strange_categories_(std::ranges::max(categories) + 1, true),
      reliefs_(set.size()) {
  for (int object = 0; object < std::ssize(set); ++object) {
    if (!strangers_[object]) strange_categories_[categories[object]] = false;
    roles_.push_back(CastViews(set[object], object / kCount + 2 * index, !strangers_[object]));
  }
}

// Held-out views are spaced apart, so that they keep their neighbours; an only view is never held
// out. Neighbours on a turntable are closer than a robot's pictures will be, though, so an object
// that was taught at several heights now and then loses a whole ring.
std::vector<Fold::Role> Fold::CastViews(const TrainingObject& object, int turn,
                                        bool may_lose_ring) {
  const int count = static_cast<int>(object.views.size());
  const std::optional<float> ring =
      may_lose_ring && turn % kRingPeriod == 0 ? MiddleRing(object) : std::nullopt;
  const int period = std::min(ring ? kViewPeriod / 2 : kViewPeriod, count);
  std::vector<Role> roles(count, Role::kTaught);
  for (int view = 0; view < count && count > 1; ++view) {
    const bool asked = (view + turn) % period == 0;
    if (ring ? IsOnRing(object.views[view], *ring) : asked)
      roles[view] = asked ? Role::kAsked : Role::kUnused;
  }
  return roles;
}

std::vector<int> Fold::LearningSpecimens() const {
  std::vector<int> specimens;
  for (int i = 0; i < std::ssize(study_.specimens); ++i) {
    const auto [object, view] = study_.specimens[i].place();
    if (!strangers_[object] && roles_[object][view] == Role::kTaught) specimens.push_back(i);
  }
  return specimens;
}

void Fold::set_embedders(Embedders embedders) {
  appearances_.assign(embedders.tier_count(), std::vector<Appearance>(set_.size()));
  embedders_.emplace(std::move(embedders));
}

void Fold::Add(int object, const Matrix& descriptions, std::span<const Vector> learned_vectors,
               const TaughtObject& taught) {
  const int tiers = embedders_->tier_count();
  std::vector<std::vector<Embedding>> views(tiers);
  for (int tier = 0; tier < tiers; ++tier) {
    views[tier].assign(descriptions.rows(),
                       {Vector::Zero(IdentitySize(tier)), Vector::Zero(KindSize(tier))});
  }
  for (int view = 0; view < descriptions.rows(); ++view) {
    if (roles_[object][view] != Role::kTaught) continue;
    std::vector<Embedding> embeddings =
        embedders_->Embed(descriptions.row(view), learned_vectors[view]);
    for (int tier = 0; tier < tiers; ++tier) views[tier][view] = std::move(embeddings[tier]);
  }
  for (int tier = 0; tier < tiers; ++tier)
    appearances_[tier][object] = Appearance::Fit(views[tier], taught.appearances[tier].sketches);
  // A view that is left out is like no picture, so its depth is never compared.
  reliefs_[object] = taught.reliefs;
}

std::vector<Trial> Fold::Try(ObjectRange objects, ObjectRange decoys, Senses senses) const {
  const Gallery gallery = MakeGallery(objects, decoys, senses.tier);
  std::vector<std::pair<int, int>> pictures;
  for (int i = 0; i < std::ssize(study_.specimens); ++i) {
    const Specimen& specimen = study_.specimens[i];
    if (specimen.object < objects.first || specimen.object >= objects.first + objects.count)
      continue;
    const bool stranger = strangers_[specimen.object];
    if (!stranger && roles_[specimen.object][specimen.view] != Role::kAsked) continue;
    const int copies = std::min(senses.tier == kFast ? specimen.copies : specimen.learned_copies,
                                stranger ? 1 : kCopiesTried);
    for (int copy = 0; copy <= copies; ++copy) pictures.emplace_back(i, copy);
  }
  std::vector<Trial> trials;
  for (const std::optional<Trial>& trial : ParallelMap(pictures.size(), [&](int i) {
         const auto [specimen, copy] = pictures[i];
         std::optional<Trial> put =
             Put(gallery, objects, study_.views[specimen], Observe(specimen, copy, senses));
         if (put) put->disturbed = copy > 0;
         return put;
       })) {
    if (trial) trials.push_back(*trial);
  }
  return trials;
}

Gallery Fold::MakeGallery(ObjectRange objects, ObjectRange decoys, int tier) const {
  // What kinds are made of. A stranger must not find itself in its category's.
  const auto members = [&](ObjectRange range) {
    std::pair<std::vector<const Appearance*>, std::vector<int>> chosen;
    for (int object = range.first; object < range.first + range.count; ++object) {
      if (range.first == objects.first && strangers_[object] &&
          !strange_categories_[categories_[object]])
        continue;
      chosen.first.push_back(&appearances_[tier][object]);
      chosen.second.push_back(categories_[object] - categories_[range.first]);
    }
    return chosen;
  };
  Gallery gallery{.kinds = std::apply(CategoryKinds, members(objects))};
  for (int object = objects.first; object < objects.first + objects.count; ++object) {
    gallery.appearances.push_back(&appearances_[tier][object]);
    gallery.reliefs.push_back(&reliefs_[object]);
    gallery.view_count += appearances_[tier][object].identities.rows();
    gallery.categories.push_back(categories_[object] - categories_[objects.first]);
  }
  if (decoys.count > 0) gallery.decoys = std::apply(Decoys::Of, members(decoys));
  return gallery;
}

// Copies are disturbed in colour only, and have their view's depth.
Observation Fold::Observe(int specimen, int copy, Senses senses) const {
  const int row = study_.views[specimen].row + copy;
  const Vector learned = senses.tier == kFast ? Vector() : study_.LearnedVector(row);
  return {embedders_->Embed(study_.descriptions.row(row), learned).back(), study_.sketches[row],
          senses.depth ? study_.measures[specimen].relief : std::nullopt};
}

std::optional<Trial> Fold::Put(const Gallery& gallery, ObjectRange objects,
                               const DescribedView& view, const Observation& observation) const {
  const int truth = view.instance - objects.first;
  const bool stranger = strangers_[view.instance];
  const int absent_category =
      strange_categories_[view.category] ? gallery.categories[truth] : Gallery::kNoCategory;
  std::vector<int> present;
  for (int object = 0; object < objects.count; ++object) {
    if ((!stranger || object != truth) && gallery.categories[object] != absent_category)
      present.push_back(object);
  }
  if (present.empty()) return std::nullopt;

  const Hypothesis best = gallery.Rank(observation, present, 1, absent_category).front();
  return Trial{.evidence = best.evidence,
               .instance_right = best.object == truth,
               .category_right = gallery.categories[best.object] == gallery.categories[truth],
               .has_category = !set_[objects.first + best.object].category.empty(),
               .stranger = stranger,
               .strange_category = strange_categories_[view.category]};
}

}  // namespace whatsit
