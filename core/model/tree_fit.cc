#include "core/model/tree_fit.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/advisor.h"
#include "core/model/decoy_set.h"
#include "core/model/fold.h"
#include "core/model/tree_model.h"
#include "core/model/tree_training.h"

namespace whatsit {
namespace {

using Phase = FitProgress::Phase;

// Each use of randomness has a stream of its own, so that a change to one leaves the others alone.
enum Stream { kSpecimens, kCopies, kCodebooks, kEmbedders, kTree };

// By tier. The second gives every stranger another chance of a name, and must expect more of them.
constexpr float kStrangerShares[] = {0.1F, 0.3F};

std::vector<int> Indices(int count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Census Count(const TrainingSet& set) {
  Census census{.objects = static_cast<int>(set.size())};
  for (const TrainingObject& object : set) census.views += static_cast<int>(object.views.size());
  return census;
}

// What each stage costs, in units of describing one crop. They steer the progress bar and nothing
// else.
struct Costs {
  Costs(const TrainingSet& set, std::span<const Specimen> specimens, const FitOptions& options) {
    const bool lai = options.method == Method::kLai;
    const double learned = BackboneOf(options) ? 30 : 0;
    double rows = 0;
    double learned_rows = 0;
    for (const Specimen& specimen : specimens) {
      rows += specimen.rows();
      learned_rows += 1 + specimen.learned_copies;
    }
    const double views = Count(set).views;
    collect = 1.5 * rows + 3.0 * specimens.size() + learned * learned_rows;
    describe = rows + 1500;
    embedders = lai ? 3000 : 15000 + rows;
    objects = (5 + learned) * std::max(0.0, views - specimens.size()) + 1.5 * specimens.size();
    tree = 0.3 * (views + rows);
    calibration = 2.0 * specimens.size();
  }

  double total() const { return collect + describe + embedders + objects + tree + calibration; }

  double collect, describe, embedders, objects, tree, calibration;
};

TrainingSet WithDecoys(TrainingSet set) {
  std::ranges::move(DecoySet(), std::back_inserter(set));
  return set;
}

std::vector<std::string> CategoryNames(std::span<const TrainingObject> objects) {
  std::vector<std::string> names;
  for (const TrainingObject& object : objects) names.push_back(object.category);
  return names;
}

// Decoys share no category with a taught object, whatever that is called.
std::vector<int> NumberApart(std::span<const TrainingObject> set, int taught_count) {
  std::vector<int> numbers = NumberCategories(CategoryNames(set.first(taught_count)));
  const int taught_categories = std::ranges::max(numbers) + 1;
  for (const int number : NumberCategories(CategoryNames(set.subspan(taught_count)))) {
    numbers.push_back(taught_categories + number);
  }
  return numbers;
}

// By tier.
std::vector<Decoys> MakeDecoys(std::span<const TaughtObject> objects,
                               std::span<const TrainingObject> sources) {
  std::vector<Decoys> decoys;
  for (size_t tier = 0; tier < objects.front().appearances.size(); ++tier) {
    std::vector<const Appearance*> appearances;
    for (const TaughtObject& object : objects) appearances.push_back(&object.appearances[tier]);
    decoys.push_back(Decoys::Of(appearances, NumberCategories(CategoryNames(sources))));
  }
  return decoys;
}

std::optional<double> HeldOutAccuracy(std::span<const Trial> trials) {
  int count = 0;
  int right = 0;
  for (const Trial& trial : trials) {
    if (trial.stranger || trial.disturbed) continue;
    ++count;
    right += trial.instance_right;
  }
  return count > 0 ? std::optional(static_cast<double>(right) / count) : std::nullopt;
}

class Trainer {
 public:
  Trainer(const TrainingSet& set, const FitOptions& options, const FitObserver& observer)
      : options_(options),
        lai_(options.method == Method::kLai),
        random_(options.seed),
        census_(Count(set)),
        set_(WithDecoys(set)),
        taught_{0, static_cast<int>(set.size())},
        decoys_{taught_.count, static_cast<int>(set_.size() - set.size())},
        categories_(NumberApart(set_, taught_.count)),
        specimens_(ChooseSpecimens(set_, taught_.count, random_.Fork(kSpecimens))),
        costs_(set_, specimens_, options),
        progress_(observer, costs_.total()) {}

  absl::StatusOr<FittedModel> Fit() {
    ASSIGN_OR_RETURN(Describer describer, LearnDescriber());
    ASSIGN_OR_RETURN(Embedders embedders, LearnEmbedders(describer));
    FeatureSpace space{.describer = std::move(describer),
                       .backbone = BackboneOf(options_),
                       .embedders = std::move(embedders),
                       .lai = lai_};
    ASSIGN_OR_RETURN(std::vector<TaughtObject> objects, LearnObjects(space));
    space.decoys = MakeDecoys(std::span(objects).subspan(decoys_.first),
                              std::span(set_).subspan(decoys_.first));
    objects.erase(objects.begin() + decoys_.first, objects.end());

    TreeParts parts{.space = std::make_shared<const FeatureSpace>(std::move(space)),
                    .fitted = census_,
                    .categories = CategoryNames(std::span(set_).first(taught_.count)),
                    .greedy = lai_ || options_.greedy};
    RETURN_IF_ERROR(LearnTree(std::move(objects), parts));
    RETURN_IF_ERROR(Calibrate(parts));

    std::vector<Advice> advice = FindConfusions(parts, Indices(taught_.count));
    return FittedModel{std::make_shared<const TreeModel>(std::move(parts)), progress_.state(),
                       std::move(advice)};
  }

 private:
  absl::StatusOr<Describer> LearnDescriber() {
    progress_.Begin(Phase::kCodebooks, costs_.collect);
    ASSIGN_OR_RETURN(study_, Study::Collect(set_, categories_, specimens_, options_,
                                            random_.Fork(kCopies), progress_));
    std::vector<Attribute> attributes = {Attribute::kGradient, Attribute::kPattern};
    if (!lai_) attributes.insert(attributes.end(), {Attribute::kColour, Attribute::kOutline});
    const Random random = random_.Fork(kCodebooks);
    return Describer::Fit(attributes, study_.SampleCrops(/*with_copies=*/!lai_, random), random);
  }

  // The model's own, which are returned, and those of each fold.
  absl::StatusOr<Embedders> LearnEmbedders(const Describer& describer) {
    progress_.Begin(Phase::kProjection, costs_.describe);
    RETURN_IF_ERROR(study_.Describe(describer, progress_));
    progress_.Begin(Phase::kProjection, costs_.embedders);
    const auto learn = [&](std::span<const int> specimens) {
      return study_.FitEmbedders(specimens, describer,
                                 static_cast<float>(census_.views) / census_.objects, lai_,
                                 random_.Fork(kEmbedders));
    };
    for (int index = 0; index < Fold::kCount; ++index) {
      Fold& fold = folds_.emplace_back(index, set_, categories_, study_);
      fold.set_embedders(learn(fold.LearningSpecimens()));
      RETURN_IF_ERROR(progress_.Report((index + 1.0) / (Fold::kCount + 1.5)));
    }
    return learn(Indices(specimens_.size()));
  }

  absl::StatusOr<std::vector<TaughtObject>> LearnObjects(const FeatureSpace& space) {
    progress_.Begin(Phase::kFeatures, costs_.objects);
    std::vector<TaughtObject> objects(set_.size());
    RETURN_IF_ERROR(
        progress_.ForEach(set_.size(), space.backbone ? 2 : 16, [&](int object) -> absl::Status {
          ASSIGN_OR_RETURN(objects[object], LearnObject(space, object));
          return absl::OkStatus();
        }));
    return objects;
  }

  // Also adds it to the folds, while its descriptions, which are too large to keep, are at hand.
  absl::StatusOr<TaughtObject> LearnObject(const FeatureSpace& space, int object) {
    const std::vector<TrainingView>& sources = set_[object].views;
    Matrix descriptions(sources.size(), space.describer.size());
    std::vector<Vector> learned(sources.size());
    std::vector<ViewFeatures> views(sources.size());
    RETURN_IF_ERROR(TryParallelFor(sources.size(), [&](int view) -> absl::Status {
      if (const std::optional<int> specimen = study_.SpecimenOf(object, view)) {
        const int row = study_.views[*specimen].row;
        views[view] = {study_.measures[*specimen]};
        descriptions.row(view) = study_.descriptions.row(row);
        learned[view] = study_.LearnedVector(row);
      } else {
        ASSIGN_OR_RETURN(const Cutout cutout, LoadCutout(sources[view]));
        const Crop crop = NormaliseScale(cutout, kCropSide);
        views[view] = {ViewMeasures::Of(cutout, crop, sources[view].viewpoint, lai_)};
        descriptions.row(view) = space.describer.Describe(crop);
        ASSIGN_OR_RETURN(learned[view], space.LearnedVector(cutout));
      }
      views[view].embeddings = space.embedders.Embed(descriptions.row(view), learned[view]);
      return absl::OkStatus();
    }));
    TaughtObject taught = TaughtObject::Make(set_[object], views);
    for (Fold& fold : folds_) fold.Add(object, descriptions, learned, taught);
    return taught;
  }

  // The taught objects' copies in the study: those for validation, or the others. Each is embedded
  // in the last tier that it can be.
  std::vector<Example> Copies(const Embedders& embedders, bool for_validation) const {
    std::vector<std::pair<int, int>> pictures;
    for (int i = 0; specimens_[i].object < taught_.count; ++i) {
      for (int copy = 1; copy < specimens_[i].rows(); ++copy) {
        if ((copy > specimens_[i].copies) == for_validation) pictures.emplace_back(i, copy);
      }
    }
    return ParallelMap(pictures.size(), [&](int i) {
      const auto [index, copy] = pictures[i];
      const Specimen& specimen = specimens_[index];
      const int row = study_.views[index].row + copy;
      const Vector learned = copy > specimen.learned_copies ? Vector() : study_.LearnedVector(row);
      return Example{embedders.Embed(study_.descriptions.row(row), learned).back(),
                     {specimen.object, specimen.view}};
    });
  }

  absl::Status LearnTree(std::vector<TaughtObject> objects, TreeParts& parts) {
    progress_.Begin(Phase::kTree, costs_.tree);
    std::vector<Example> examples;
    if (!lai_) examples = Copies(parts.space->embedders, /*for_validation=*/false);
    std::vector<BranchLayout> branches;
    for (int object = 0; object < taught_.count; ++object) {
      AppendViews(objects[object], object, examples);
      branches.push_back(objects[object].branch);
    }
    const TreeLayout layout(NumberCategories(parts.categories), std::move(branches));
    const int tiers = parts.space->tier_count();
    const TreeSamples samples = ToSamples(std::exchange(examples, {}), tiers);
    const TreeSamples validation =
        ToSamples(Copies(parts.space->embedders, /*for_validation=*/true), tiers);
    Pegasos pegasos(layout, samples, {.lambda = options_.lambda, .iterations = options_.iterations},
                    random_.Fork(kTree));
    RETURN_IF_ERROR(RunPegasos(pegasos, layout, validation, progress_));

    parts.trunk_weights = TrunkWeights(pegasos, layout);
    parts.objects = ParallelMap(taught_.count, [&](int object) {
      return Finish(std::move(objects[object]), object, pegasos, layout);
    });
    return absl::OkStatus();
  }

  std::vector<Trial> Try(ObjectRange objects, ObjectRange decoys, Senses senses) const {
    std::vector<Trial> trials;
    for (const Fold& fold : folds_)
      std::ranges::copy(fold.Try(objects, decoys, senses), std::back_inserter(trials));
    return trials;
  }

  absl::Status Calibrate(TreeParts& parts) {
    progress_.Begin(Phase::kCalibration, costs_.calibration);
    const bool has_depth = std::ranges::any_of(
        parts.objects, [](const SharedObject& object) { return !object->reliefs.empty(); });
    const int tiers = parts.space->tier_count();
    for (int tier = 0; tier < tiers; ++tier) {
      RETURN_IF_ERROR(progress_.Report(static_cast<double>(tier) / tiers));
      const std::vector<Trial> prior = Try(decoys_, {}, {tier});
      const auto fit = [&](std::span<const Trial> trials) {
        return Calibration::Fit(trials, taught_.count, prior, kStrangerShares[tier]);
      };
      std::vector<Trial> taught = Try(taught_, decoys_, {tier});
      const Calibration by_colour = fit(taught);
      if (has_depth) taught = Try(taught_, decoys_, {tier, /*depth=*/true});
      parts.calibrations.push_back({by_colour, has_depth ? fit(taught) : by_colour});
      // The folds answer by rescoring, so their accuracy is not that of a greedy model.
      const std::optional<double> accuracy = HeldOutAccuracy(taught);
      if (accuracy && !parts.greedy) progress_.state().validation_accuracy = accuracy;
    }
    return progress_.Report(1);
  }

  const FitOptions& options_;
  const bool lai_;
  const Random random_;
  const Census census_;
  // The taught objects, and then the decoys.
  const TrainingSet set_;
  const ObjectRange taught_;
  const ObjectRange decoys_;
  const std::vector<int> categories_;
  const std::vector<Specimen> specimens_;
  const Costs costs_;
  Progress progress_;
  Study study_;
  std::vector<Fold> folds_;
};

}  // namespace

absl::StatusOr<FittedModel> FitTreeModel(const TrainingSet& set, const FitOptions& options,
                                         const FitObserver& observer) {
  return Trainer(set, options, observer).Fit();
}

}  // namespace whatsit
