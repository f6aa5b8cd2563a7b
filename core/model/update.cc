#include "core/model/update.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/advisor.h"
#include "core/model/inheritance.h"
#include "core/model/study.h"
#include "core/model/tree_model.h"
#include "core/model/tree_training.h"

namespace whatsit {
namespace {

// By how much the objects or the views may grow before the feature space is learned again. A large
// database has shown it most of what there is to see.
constexpr double kOutgrownSmall = 0.25;
constexpr double kOutgrownLarge = 0.5;
constexpr int kLargeObjects = 300;
// With this much that is new, an update would cost about as much as a refit.
constexpr double kMostlyNew = 1;

// Disturbed copies for each changed object, and at most so many of one view.
constexpr int kCopiesPerObject = 32;
constexpr int kMaxCopiesPerView = 4;
// Old views that SGD sees again, so that the new nodes learn what they are not.
constexpr int kReplayedViews = 4000;
// The changed objects' part of the samples, at least.
constexpr double kChangedShare = 0.2;

enum Stream { kCopies, kReplay, kInheritance, kSteps };

// An object of the set, beside its earlier self.
struct Change {
  Change(const TrainingObject& now, SharedObject before)
      : source(&now), earlier(std::move(before)) {
    std::unordered_map<std::string, int> known;
    for (int view = 0; earlier && !now.views.empty() && view < earlier->view_count(); ++view) {
      known[earlier->view_ids[view]] = view;
    }
    rebuilt = !now.views.empty() && (!earlier || std::ssize(now.views) != earlier->view_count());
    for (const TrainingView& view : now.views) {
      const auto found = known.find(view.id);
      const bool is_new = found == known.end();
      new_views += is_new;
      const bool turned = !is_new && earlier->viewpoints[found->second] != view.viewpoint;
      rebuilt = rebuilt || is_new || turned;
      // What a view with depth says of the object's extent depends on its viewpoint.
      const bool kept = !is_new && !(turned && earlier->reliefs.ReliefOf(found->second));
      earlier_views.push_back(kept ? std::optional(found->second) : std::nullopt);
    }
  }

  const TrainingObject* source;
  SharedObject earlier;  // Null if it is new.
  // By view of `source`: its number in `earlier`, if what that has of it still holds.
  std::vector<std::optional<int>> earlier_views;
  int new_views = 0;
  bool rebuilt = false;
  bool moved = false;
};

std::vector<Change> Compare(const TreeParts& parent, const TrainingSet& set) {
  std::unordered_map<std::string, int> known;
  for (int object = 0; object < std::ssize(parent.objects); ++object)
    known[parent.objects[object]->id] = object;
  std::vector<Change> changes;
  changes.reserve(set.size());
  for (const TrainingObject& object : set) {
    const auto found = known.find(object.id);
    Change& change = changes.emplace_back(
        object, found == known.end() ? nullptr : parent.objects[found->second]);
    change.moved = change.earlier && parent.categories[found->second] != object.category;
  }
  return changes;
}

Census ChangedSinceFit(const TreeParts& parent, const std::vector<Change>& changes) {
  // Deletions and moves outdate the calibration as additions do.
  Census changed = parent.changed;
  changed.objects += static_cast<int>(parent.objects.size());
  for (const Change& change : changes) {
    if (change.earlier != nullptr) --changed.objects;
    changed.objects += change.earlier == nullptr || change.moved;
    changed.views += change.new_views;
  }
  return changed;
}

// Null unless `model` is a tree model of the wanted method, with the wanted backbone.
const TreeParts* UpdatableParts(const Model& model, const FitOptions& options) {
  const TreeParts* parts = TreeModel::PartsOf(&model);
  const std::shared_ptr<const Backbone> backbone = BackboneOf(options);
  const bool suits = parts &&
                     options.method == (parts->space->lai ? Method::kLai : Method::kTree) &&
                     model.BackboneChecksum() == (backbone ? backbone->checksum() : "");
  return suits ? parts : nullptr;
}

class Updater {
 public:
  Updater(const TreeParts& parent, std::vector<Change> changes, const FitOptions& options,
          const FitObserver& observer)
      : parent_(parent),
        changes_(std::move(changes)),
        options_(options),
        random_(options.seed),
        progress_(observer, 1),
        drafts_(changes_.size()),
        copies_(changes_.size()) {}

  absl::StatusOr<FittedModel> Update() {
    std::vector<int> rebuilt;
    for (int object = 0; object < std::ssize(changes_); ++object) {
      if (changes_[object].rebuilt) rebuilt.push_back(object);
    }
    progress_.Begin(FitProgress::Phase::kFeatures, 0.8);
    RETURN_IF_ERROR(
        progress_.ForEach(rebuilt.size(), 8, [&](int i) { return Rebuild(rebuilt[i]); }));

    progress_.Begin(FitProgress::Phase::kTree, 0.2);
    ASSIGN_OR_RETURN(TreeParts parts, LearnTree());
    std::vector<Advice> advice = FindConfusions(parts, rebuilt);
    for (const int object : rebuilt) AdviseOnViews(*changes_[object].source, advice);
    RETURN_IF_ERROR(progress_.Report(1));
    return FittedModel{std::make_shared<const TreeModel>(std::move(parts)), progress_.state(),
                       std::move(advice)};
  }

 private:
  const TaughtObject& Object(int object) const {
    return drafts_[object] ? *drafts_[object] : *changes_[object].earlier;
  }

  absl::Status Rebuild(int object) {
    const Change& change = changes_[object];
    const FeatureSpace& space = *parent_.space;
    const int count = static_cast<int>(change.earlier_views.size());
    std::vector<ViewFeatures> views(count);
    std::vector<std::vector<Example>> copies(count);
    RETURN_IF_ERROR(TryParallelFor(count, [&](int view) -> absl::Status {
      if (const std::optional<int> earlier = change.earlier_views[view]) {
        views[view] = change.earlier->FeaturesOf(*earlier);
        return absl::OkStatus();
      }
      ASSIGN_OR_RETURN(const Cutout cutout, LoadCutout(change.source->views[view]));
      const Crop crop = NormaliseScale(cutout, kCropSide);
      ASSIGN_OR_RETURN(const Vector learned, space.LearnedVector(cutout));
      views[view] = {
          ViewMeasures::Of(cutout, crop, change.source->views[view].viewpoint, space.lai),
          space.embedders.Embed(space.describer.Describe(crop), learned)};
      // The object's copies are dealt out evenly over its views.
      const int share = (view + 1) * kCopiesPerObject / count - view * kCopiesPerObject / count;
      for (const Cutout& copy :
           DisturbedCopies(cutout, space.lai ? 0 : std::min(share, kMaxCopiesPerView),
                           random_.Fork(kCopies).Fork(object).Fork(view))) {
        copies[view].push_back({space.Embed(NormaliseScale(copy, kCropSide)), {object, view}});
      }
      return absl::OkStatus();
    }));
    for (std::vector<Example>& some : copies)
      std::ranges::move(some, std::back_inserter(copies_[object]));
    drafts_[object].emplace(TaughtObject::Make(*change.source, views));
    return absl::OkStatus();
  }

  // An object that is not rebuilt has no branch in the layout, so its samples name no view.
  std::vector<Example> ChooseExamples() const {
    std::vector<Example> changed;
    std::vector<int> unchanged;
    for (int object = 0; object < std::ssize(changes_); ++object) {
      if (changes_[object].rebuilt || changes_[object].moved) {
        AppendViews(Object(object), object, changed);
        changed.insert(changed.end(), copies_[object].begin(), copies_[object].end());
      } else {
        unchanged.push_back(object);
      }
    }
    std::vector<Example> examples;
    Random random = random_.Fork(kReplay);
    const int per_object = std::max<int>(1, kReplayedViews / changes_.size());
    for (const int index : random.Sample(kReplayedViews, unchanged.size())) {
      const TaughtObject& object = Object(unchanged[index]);
      for (const int view : random.Sample(per_object, object.view_count())) {
        AppendView(object, {unchanged[index], view}, examples);
      }
    }
    const size_t replayed = examples.size();
    do {
      examples.insert(examples.end(), changed.begin(), changed.end());
    } while (!changed.empty() && examples.size() - replayed < kChangedShare * examples.size());
    for (Example& example : examples) {
      if (!changes_[example.label.instance].rebuilt) example.label.view = Grouping::kNone;
    }
    return examples;
  }

  absl::StatusOr<TreeParts> LearnTree() {
    TreeParts parts{.space = parent_.space,
                    .calibrations = parent_.calibrations,
                    .fitted = parent_.fitted,
                    .changed = ChangedSinceFit(parent_, changes_),
                    .greedy = parent_.space->lai || options_.greedy};
    std::vector<const TaughtObject*> objects;
    std::vector<BranchLayout> branches;
    int views = 0;
    for (int object = 0; object < std::ssize(changes_); ++object) {
      parts.categories.push_back(changes_[object].source->category);
      objects.push_back(&Object(object));
      branches.push_back(drafts_[object] ? drafts_[object]->branch : BranchLayout());
      views += Object(object).view_count();
    }
    const TreeLayout layout(NumberCategories(parts.categories), std::move(branches));
    const TreeSamples samples = ToSamples(ChooseExamples(), parts.space->tier_count());
    Pegasos pegasos(layout, samples,
                    {.lambda = options_.lambda,
                     .iterations = options_.iterations,
                     .population = views * parts.space->tier_count() +
                                   (parts.space->lai ? 0 : CopiesInStudy(views))},
                    random_.Fork(kSteps), Inherit(layout, objects, parts.categories));
    RETURN_IF_ERROR(RunPegasos(pegasos, layout, {}, progress_));

    parts.trunk_weights = TrunkWeights(pegasos, layout);
    parts.objects = ParallelMap(changes_.size(), [&](int object) {
      return drafts_[object] ? Finish(*std::move(drafts_[object]), object, pegasos, layout)
                             : changes_[object].earlier;
    });
    return parts;
  }

  Matrix Inherit(const TreeLayout& layout, std::span<const TaughtObject* const> objects,
                 std::span<const std::string> categories) const {
    const Random random = random_.Fork(kInheritance);
    Matrix weights(layout.row_count(), parent_.trunk_weights.cols());
    weights.topRows(layout.trunk().node_count()) =
        InheritTrunk(parent_, objects, categories, random);
    for (int object = 0; object < std::ssize(changes_); ++object) {
      if (!drafts_[object]) continue;
      weights.middleRows(layout.FirstRowOfBranch(object),
                         layout.branch(object).nodes.node_count()) =
          InheritBranch(changes_[object].earlier.get(), *drafts_[object], random.Fork(object));
    }
    return weights;
  }

  const TreeParts& parent_;
  const std::vector<Change> changes_;
  const FitOptions& options_;
  const Random random_;
  Progress progress_;
  // By object; only for those that are rebuilt.
  std::vector<std::optional<TaughtObject>> drafts_;
  std::vector<std::vector<Example>> copies_;
};

}  // namespace

UpdatePlan PlanUpdate(const Model& parent, const TrainingSet& set, const FitOptions& options) {
  const TreeParts* parts = UpdatableParts(parent, options);
  if (parts == nullptr) return UpdatePlan::kRefit;
  const Census changed = ChangedSinceFit(*parts, Compare(*parts, set));
  const double growth = std::max(static_cast<double>(changed.objects) / parts->fitted.objects,
                                 static_cast<double>(changed.views) / parts->fitted.views);
  if (growth >= kMostlyNew) return UpdatePlan::kRefit;
  const double limit = parts->fitted.objects >= kLargeObjects ? kOutgrownLarge : kOutgrownSmall;
  return growth > limit ? UpdatePlan::kWarmThenRefit : UpdatePlan::kWarm;
}

absl::StatusOr<FittedModel> UpdateModel(const Model& parent, const TrainingSet& set,
                                        const FitOptions& options, const FitObserver& observer) {
  RETURN_IF_ERROR(CheckFitOptions(options));
  const TreeParts* parts = UpdatableParts(parent, options);
  if (parts == nullptr) {
    return absl::FailedPreconditionError(
        "only a tree or lai model can be updated, and only by its own method and with its own "
        "backbone; train in full");
  }
  const std::vector<std::string> known = parent.ObjectIds();
  RETURN_IF_ERROR(CheckTrainingSet(set, {known.begin(), known.end()}));
  return Updater(*parts, Compare(*parts, set), options, observer).Update();
}

}  // namespace whatsit
