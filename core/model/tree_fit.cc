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

Census Count(const TrainingSet& set) {
  Census census{.objects = static_cast<int>(set.size())};
  for (const TrainingObject& object : set) census.views += static_cast<int>(object.views.size());
  return census;
}

// What each stage costs, in units of describing one crop. They steer the progress bar and nothing
// else.
struct Costs {
  Costs(const TrainingSet& set, std::span<const Specimen> specimens, bool lai) {
    double rows = 0;
    for (const Specimen& specimen : specimens) rows += specimen.rows();
    const double views = Count(set).views;
    collect = 1.5 * rows + 3.0 * specimens.size();
    describe = rows + 1500;
    embedders = lai ? 3000 : 15000 + rows;
    objects = 5 * (views - specimens.size()) + 1.5 * specimens.size();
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

Decoys MakeDecoys(std::span<const TaughtObject> objects, std::span<const TrainingObject> sources) {
  std::vector<Appearance> appearances;
  std::vector<Vector> kinds;
  for (const TaughtObject& object : objects) {
    appearances.push_back(object.appearance);
    kinds.push_back(MeanRow(object.kinds.ToMatrix()));
  }
  return {StackIdentities(appearances),
          CategoryKinds(NumberCategories(CategoryNames(sources)), kinds)};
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
        costs_(set_, specimens_, lai_),
        progress_(observer, costs_.total()) {}

  absl::StatusOr<FittedModel> Fit() {
    ASSIGN_OR_RETURN(Describer describer, LearnDescriber());
    ASSIGN_OR_RETURN(Embedder embedder, LearnEmbedders(describer));
    FeatureSpace space{
        .describer = std::move(describer), .embedder = std::move(embedder), .lai = lai_};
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

    std::vector<int> all(taught_.count);
    std::iota(all.begin(), all.end(), 0);
    std::vector<Advice> advice = FindConfusions(parts, all);
    return FittedModel{std::make_shared<const TreeModel>(std::move(parts)), progress_.state(),
                       std::move(advice)};
  }

 private:
  absl::StatusOr<Describer> LearnDescriber() {
    progress_.Begin(Phase::kCodebooks, costs_.collect);
    ASSIGN_OR_RETURN(
        study_, Study::Collect(set_, categories_, specimens_, random_.Fork(kCopies), progress_));
    std::vector<Attribute> attributes = {Attribute::kGradient, Attribute::kPattern};
    if (!lai_) attributes.insert(attributes.end(), {Attribute::kColour, Attribute::kOutline});
    const Random random = random_.Fork(kCodebooks);
    return Describer::Fit(attributes, study_.SampleCrops(/*with_copies=*/!lai_, random), random);
  }

  // The model's own, which is returned, and one for each fold.
  absl::StatusOr<Embedder> LearnEmbedders(const Describer& describer) {
    progress_.Begin(Phase::kProjection, costs_.describe);
    RETURN_IF_ERROR(study_.Describe(describer, progress_));
    progress_.Begin(Phase::kProjection, costs_.embedders);
    const auto learn = [&](const std::vector<DescribedView>& views) {
      const Random random = random_.Fork(kEmbedders);
      return lai_ ? FitPrincipalEmbedder(study_.descriptions, views, random)
                  : FitDiscriminantEmbedder(describer, study_.descriptions, views,
                                            static_cast<float>(census_.views) / census_.objects,
                                            random);
    };
    for (int index = 0; index < Fold::kCount; ++index) {
      Fold& fold = folds_.emplace_back(index, set_, categories_, study_);
      fold.set_embedder(learn(fold.LearningViews()));
      RETURN_IF_ERROR(progress_.Report((index + 1.0) / (Fold::kCount + 1.5)));
    }
    return learn(study_.views);
  }

  absl::StatusOr<std::vector<TaughtObject>> LearnObjects(const FeatureSpace& space) {
    progress_.Begin(Phase::kFeatures, costs_.objects);
    std::vector<TaughtObject> objects(set_.size());
    RETURN_IF_ERROR(progress_.ForEach(set_.size(), 16, [&](int object) -> absl::Status {
      ASSIGN_OR_RETURN(objects[object], LearnObject(space, object));
      return absl::OkStatus();
    }));
    return objects;
  }

  // Also adds it to the folds, while its descriptions, which are too large to keep, are at hand.
  absl::StatusOr<TaughtObject> LearnObject(const FeatureSpace& space, int object) {
    const std::vector<TrainingView>& sources = set_[object].views;
    Matrix descriptions(sources.size(), space.describer.size());
    std::vector<ViewFeatures> views(sources.size());
    RETURN_IF_ERROR(TryParallelFor(sources.size(), [&](int view) -> absl::Status {
      Crop crop;
      if (const std::optional<int> row = study_.RowOf(object, view)) {
        crop = study_.crops[*row];
        descriptions.row(view) = study_.descriptions.row(*row);
      } else {
        ASSIGN_OR_RETURN(const Cutout cutout, LoadCutout(sources[view]));
        crop = NormaliseScale(cutout, kCropSide);
        descriptions.row(view) = space.describer.Describe(crop);
      }
      views[view] = ViewFeatures::Of(crop, space.embedder.Embed(descriptions.row(view)), lai_);
      return absl::OkStatus();
    }));
    TaughtObject taught = TaughtObject::Make(set_[object], views);
    for (Fold& fold : folds_) fold.Add(object, descriptions, taught.appearance.sketches);
    return taught;
  }

  // The taught objects' copies in the study: those for validation, or the others.
  std::vector<Example> Copies(const Embedder& embedder, bool for_validation) const {
    std::vector<std::pair<int, TreeLabel>> pictures;
    for (int i = 0; specimens_[i].object < taught_.count; ++i) {
      const Specimen& specimen = specimens_[i];
      for (int copy = 1; copy < specimen.rows(); ++copy) {
        if ((copy > specimen.copies) != for_validation) continue;
        pictures.push_back({study_.views[i].row + copy, {specimen.object, specimen.view}});
      }
    }
    return ParallelMap(pictures.size(), [&](int i) {
      return Example{embedder.Embed(study_.descriptions.row(pictures[i].first)),
                     pictures[i].second};
    });
  }

  absl::Status LearnTree(std::vector<TaughtObject> objects, TreeParts& parts) {
    progress_.Begin(Phase::kTree, costs_.tree);
    std::vector<Example> examples;
    if (!lai_) examples = Copies(parts.space->embedder, /*for_validation=*/false);
    std::vector<BranchLayout> branches;
    for (int object = 0; object < taught_.count; ++object) {
      AppendViews(objects[object], object, examples);
      branches.push_back(objects[object].branch);
    }
    const TreeLayout layout(NumberCategories(parts.categories), std::move(branches));
    const TreeSamples samples = ToSamples(std::exchange(examples, {}));
    const TreeSamples validation =
        ToSamples(Copies(parts.space->embedder, /*for_validation=*/true));
    Pegasos pegasos(layout, samples, {.lambda = options_.lambda, .iterations = options_.iterations},
                    random_.Fork(kTree));
    RETURN_IF_ERROR(RunPegasos(pegasos, layout, validation, progress_));

    parts.trunk_weights = TrunkWeights(pegasos, layout);
    parts.objects = ParallelMap(taught_.count, [&](int object) {
      return Finish(std::move(objects[object]), object, pegasos, layout);
    });
    return absl::OkStatus();
  }

  absl::Status Calibrate(TreeParts& parts) {
    progress_.Begin(Phase::kCalibration, costs_.calibration);
    std::vector<Trial> taught;
    std::vector<Trial> prior;
    for (int index = 0; index < Fold::kCount; ++index) {
      RETURN_IF_ERROR(progress_.Report(static_cast<double>(index) / Fold::kCount));
      std::ranges::copy(folds_[index].Try(taught_, decoys_), std::back_inserter(taught));
      std::ranges::copy(folds_[index].Try(decoys_, {}), std::back_inserter(prior));
    }
    parts.calibration = Calibration::Fit(taught, taught_.count, prior);
    // The folds answer by rescoring, so their accuracy is not that of a greedy model.
    if (const std::optional<double> accuracy = HeldOutAccuracy(taught); accuracy && !parts.greedy) {
      progress_.state().validation_accuracy = accuracy;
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
