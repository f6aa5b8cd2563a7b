#include "core/model/fold.h"

#include <algorithm>
#include <numeric>

#include "core/base/knob.h"
#include "core/base/parallel.h"

namespace whatsit {
namespace {

const int kViewPeriod = Knob("vp", 6);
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

}  // namespace

Fold::Fold(int index, const TrainingSet& set, std::span<const int> categories, const Study& study)
    : set_(set),
      categories_(categories),
      study_(study),
      strangers_(ChooseStrangers(index, categories)),
      strange_categories_(std::ranges::max(categories) + 1, true),
      held_out_views_(study.crops.size()),
      appearances_(set.size()),
      kinds_(set.size()) {
  for (int object = 0; object < std::ssize(set); ++object) {
    if (!strangers_[object]) strange_categories_[categories[object]] = false;
  }
  // Spaced apart, so that a held-out view keeps its neighbours. An only view is never held out.
  for (int i = 0; i < std::ssize(study.specimens); ++i) {
    const auto [object, view] = study.specimens[i].place();
    const int period = std::min<int>(kViewPeriod, set[object].views.size());
    held_out_views_[study.views[i].row] =
        period > 1 && (view + object / kCount + 2 * index) % period == 0;
  }
}

std::vector<DescribedView> Fold::LearningViews() const {
  std::vector<DescribedView> views = study_.views;
  std::erase_if(views, [&](const DescribedView& view) {
    return strangers_[view.instance] || held_out_views_[view.row];
  });
  return views;
}

void Fold::Add(int object, const Matrix& descriptions,
               std::shared_ptr<const std::vector<Sketch>> sketches) {
  Matrix identities = Matrix::Zero(descriptions.rows(), kIdentitySize);
  kinds_[object] = Vector::Zero(kKindSize);
  for (int view = 0; view < descriptions.rows(); ++view) {
    if (const std::optional<int> row = study_.RowOf(object, view); row && held_out_views_[*row])
      continue;
    const Embedding embedding = embedder_->Embed(descriptions.row(view));
    identities.row(view) = embedding.identity;
    kinds_[object] += embedding.kind / descriptions.rows();
  }
  appearances_[object] = Appearance::Fit(identities, std::move(sketches));
}

std::vector<Trial> Fold::Try(ObjectRange objects, ObjectRange decoys) const {
  const Gallery gallery = MakeGallery(objects, decoys);
  std::vector<std::pair<const DescribedView*, int>> pictures;
  for (const DescribedView& view : study_.views) {
    if (view.instance < objects.first || view.instance >= objects.first + objects.count) continue;
    if (!strangers_[view.instance] && !held_out_views_[view.row]) continue;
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
    if (!(stranger && object == truth) && gallery.categories[object] != absent_category)
      present.push_back(object);
  }
  if (present.empty()) return std::nullopt;

  const Observation observation{embedder_->Embed(study_.descriptions.row(view.row + copy)),
                                study_.sketches[view.row + copy]};
  Hypothesis best = gallery.Rank(observation, present, 1, absent_category).front();
  { float* x = best.evidence.x; x[7] = observation.embedding.identity.dot(embedder_->Embed(study_.descriptions.row(view.row)).identity); SKX = x + 9; x[8] = SketchAgreement(observation.sketch, study_.sketches[view.row]); SKX = nullptr; }  // LAB
  return Trial{.evidence = best.evidence,
               .instance_right = best.object == truth,
               .category_right = gallery.categories[best.object] == gallery.categories[truth],
               .has_category = !set_[objects.first + best.object].category.empty(),
               .stranger = stranger,
               .disturbed = copy > 0};
}

}  // namespace whatsit
