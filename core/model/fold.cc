#include "core/model/fold.h"

#include <algorithm>
#include <numeric>
#include <set>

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
      appearances_(set.size()),
      kinds_(set.size()) {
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

std::vector<DescribedView> Fold::LearningViews() const {
  std::vector<DescribedView> views;
  for (int i = 0; i < std::ssize(study_.views); ++i) {
    const auto [object, view] = study_.specimens[i].place();
    if (!strangers_[object] && roles_[object][view] == Role::kTaught)
      views.push_back(study_.views[i]);
  }
  return views;
}

void Fold::Add(int object, const Matrix& descriptions,
               std::shared_ptr<const std::vector<Sketch>> sketches) {
  Matrix identities = Matrix::Zero(descriptions.rows(), kIdentitySize);
  kinds_[object] = Vector::Zero(kKindSize);
  for (int view = 0; view < descriptions.rows(); ++view) {
    if (roles_[object][view] != Role::kTaught) continue;
    const Embedding embedding = embedder_->Embed(descriptions.row(view));
    identities.row(view) = embedding.identity;
    kinds_[object] += embedding.kind / descriptions.rows();
  }
  appearances_[object] = Appearance::Fit(identities, std::move(sketches));
}

std::vector<Trial> Fold::Try(ObjectRange objects, ObjectRange decoys) const {
  const Gallery gallery = MakeGallery(objects, decoys);
  std::vector<std::pair<const DescribedView*, int>> pictures;
  for (int i = 0; i < std::ssize(study_.views); ++i) {
    const DescribedView& view = study_.views[i];
    if (view.instance < objects.first || view.instance >= objects.first + objects.count) continue;
    if (!strangers_[view.instance] &&
        roles_[view.instance][study_.specimens[i].view] != Role::kAsked)
      continue;
    const int copies = std::min(view.copies, strangers_[view.instance] ? 1 : kCopiesTried);
    for (int copy = 0; copy <= copies; ++copy) pictures.emplace_back(&view, copy);
  }
  std::vector<Trial> trials;
  for (const std::optional<Trial>& trial : ParallelMap(pictures.size(), [&](int i) {
         return Put(gallery, objects, *pictures[i].first, pictures[i].second);
       })) {
    if (trial) trials.push_back(*trial);
  }
  return trials;
}

Gallery Fold::MakeGallery(ObjectRange objects, ObjectRange decoys) const {
  Gallery gallery{.kinds = Kinds(objects)};
  for (int object = objects.first; object < objects.first + objects.count; ++object) {
    gallery.appearances.push_back(&appearances_[object]);
    gallery.view_count += appearances_[object].identities.rows();
    gallery.categories.push_back(categories_[object] - categories_[objects.first]);
  }
  if (decoys.count > 0) {
    gallery.decoys = {StackIdentities(std::span(appearances_).subspan(decoys.first, decoys.count)),
                      Kinds(decoys)};
  }
  return gallery;
}

// A stranger must not find itself in its category's kind.
QuantisedMatrix Fold::Kinds(ObjectRange objects) const {
  std::vector<int> categories;
  std::vector<Vector> kinds;
  for (int object = objects.first; object < objects.first + objects.count; ++object) {
    if (strangers_[object] && !strange_categories_[categories_[object]]) continue;
    categories.push_back(categories_[object] - categories_[objects.first]);
    kinds.push_back(kinds_[object]);
  }
  return CategoryKinds(categories, kinds);
}

std::optional<Trial> Fold::Put(const Gallery& gallery, ObjectRange objects,
                               const DescribedView& view, int copy) const {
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

  const Observation observation{embedder_->Embed(study_.descriptions.row(view.row + copy)),
                                study_.sketches[view.row + copy]};
  const Hypothesis best = gallery.Rank(observation, present, 1, absent_category).front();
  return Trial{.evidence = best.evidence,
               .instance_right = best.object == truth,
               .category_right = gallery.categories[best.object] == gallery.categories[truth],
               .has_category = !set_[objects.first + best.object].category.empty(),
               .stranger = stranger,
               .strange_category = strange_categories_[view.category],
               .disturbed = copy > 0};
}

}  // namespace whatsit
