#include "core/model/tree_fit.h"

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/features/pose_descriptor.h"
#include "core/model/decoy_set.h"
#include "core/model/fold.h"
#include "core/model/tree_training.h"

namespace whatsit {
namespace {

using Phase = FitProgress::Phase;

// Each use of randomness has a stream of its own, so that a change to one leaves the others alone.
enum Stream { kSpecimens, kCopies, kCodebooks, kEmbedders, kTree };

// What each stage costs, in units of describing one crop. They steer the progress bar and nothing
// else.
struct Costs {
  Costs(const TrainingSet& set, std::span<const Specimen> specimens, bool lai) {
    double rows = 0;
    for (const Specimen& specimen : specimens) rows += specimen.rows();
    double views = 0;
    for (const TrainingObject& object : set) views += object.views.size();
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

// The views of one object, before any embedder has seen them.
struct DescribedObject {
  Matrix descriptions;
  Matrix poses;
  std::shared_ptr<std::vector<Sketch>> sketches = std::make_shared<std::vector<Sketch>>();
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
    TreeModel::Parts parts{.describer = std::move(describer),
                           .embedder = std::move(embedder),
                           .greedy = lai_ || options_.greedy,
                           .categories = CategoryNames(std::span(set_).first(taught_.count))};
    RETURN_IF_ERROR(LearnObjects(parts));
    RETURN_IF_ERROR(LearnTree(parts));
    RETURN_IF_ERROR(Calibrate(parts));
    return FittedModel{std::make_shared<const TreeModel>(std::move(parts)), progress_.state()};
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
                  : FitDiscriminantEmbedder(describer, study_.descriptions, views, random);
    };
    for (int index = 0; index < Fold::kCount; ++index) {
      Fold& fold = folds_.emplace_back(index, set_, categories_, study_);
      fold.set_embedder(learn(fold.LearningViews()));
      RETURN_IF_ERROR(progress_.Report((index + 1.0) / (Fold::kCount + 1.5)));
    }
    return learn(study_.views);
  }

  absl::Status LearnObjects(TreeModel::Parts& parts) {
    progress_.Begin(Phase::kFeatures, costs_.objects);
    std::vector<std::optional<TaughtObject>> objects(set_.size());
    RETURN_IF_ERROR(progress_.ForEach(set_.size(), 8, [&](int object) -> absl::Status {
      ASSIGN_OR_RETURN(const DescribedObject described, DescribeObject(parts.describer, object));
      for (Fold& fold : folds_) fold.Add(object, described.descriptions, described.sketches);
      objects[object].emplace(MakeObject(set_[object], described, parts.embedder));
      return absl::OkStatus();
    }));

    std::vector<Appearance> decoy_appearances;
    std::vector<Vector> decoy_kinds;
    for (int object = 0; object < std::ssize(objects); ++object) {
      if (object < taught_.count) {
        parts.objects.push_back(*std::move(objects[object]));
      } else {
        decoy_appearances.push_back(objects[object]->appearance);
        decoy_kinds.push_back(MeanRow(objects[object]->kinds.ToMatrix()));
      }
    }
    parts.decoys = {
        StackIdentities(decoy_appearances),
        CategoryKinds(NumberCategories(CategoryNames(std::span(set_).subspan(decoys_.first))),
                      decoy_kinds)};
    return absl::OkStatus();
  }

  absl::StatusOr<DescribedObject> DescribeObject(const Describer& describer, int object) const {
    const std::vector<TrainingView>& views = set_[object].views;
    DescribedObject described{.descriptions = Matrix(views.size(), describer.size())};
    if (!lai_) {
      described.poses.resize(views.size(), kPoseDescriptorSize);
      described.sketches->resize(views.size());
    }
    RETURN_IF_ERROR(TryParallelFor(views.size(), [&](int view) -> absl::Status {
      Crop crop;
      if (const std::optional<int> row = study_.RowOf(object, view)) {
        crop = study_.crops[*row];
        described.descriptions.row(view) = study_.descriptions.row(*row);
      } else {
        ASSIGN_OR_RETURN(const Cutout cutout, LoadCutout(views[view]));
        crop = NormaliseScale(cutout, kCropSide);
        described.descriptions.row(view) = describer.Describe(crop);
      }
      if (!lai_) {
        described.poses.row(view) = PoseDescriptor(crop);
        (*described.sketches)[view] = MakeSketch(crop);
      }
      return absl::OkStatus();
    }));
    return described;
  }

  TaughtObject MakeObject(const TrainingObject& source, const DescribedObject& described,
                          const Embedder& embedder) const {
    std::vector<std::string> view_ids;
    std::vector<Viewpoint> viewpoints;
    Matrix identities(source.views.size(), kIdentitySize);
    Matrix kinds(source.views.size(), kKindSize);
    for (int view = 0; view < identities.rows(); ++view) {
      view_ids.push_back(source.views[view].id);
      viewpoints.push_back(source.views[view].viewpoint);
      const Embedding embedding = embedder.Embed(described.descriptions.row(view));
      identities.row(view) = embedding.identity;
      kinds.row(view) = embedding.kind;
    }
    TaughtObject object{.id = source.id,
                        .view_ids = std::move(view_ids),
                        .viewpoints = viewpoints,
                        .kinds = QuantisedMatrix(kinds),
                        .appearance = Appearance::Fit(identities, described.sketches),
                        .branch = BranchLayout(viewpoints)};
    if (!lai_) object.manifold.emplace(QuantisedMatrix(described.poses), std::move(viewpoints));
    return object;
  }

  absl::Status LearnTree(TreeModel::Parts& parts) {
    progress_.Begin(Phase::kTree, costs_.tree);
    std::vector<std::pair<int, TreeLabel>> copies;
    std::vector<std::pair<int, TreeLabel>> validation;
    for (int i = 0; specimens_[i].object < taught_.count; ++i) {
      const Specimen& specimen = specimens_[i];
      const TreeLabel label{specimen.object, specimen.view};
      const int row = study_.views[i].row;
      for (int copy = 1; copy <= specimen.copies && !lai_; ++copy)
        copies.emplace_back(row + copy, label);
      if (specimen.validated) validation.emplace_back(row + specimen.rows() - 1, label);
    }
    const auto embed = [&](const std::vector<std::pair<int, TreeLabel>>& pictures) {
      TreeSamples samples{Matrix(pictures.size(), kTreeInputSize),
                          std::vector<TreeLabel>(pictures.size())};
      ParallelFor(pictures.size(), [&](int i) {
        samples.features.row(i) =
            TreeInput(parts.embedder.Embed(study_.descriptions.row(pictures[i].first)));
        samples.labels[i] = pictures[i].second;
      });
      return samples;
    };
    return TrainTree(parts, embed(copies), embed(validation),
                     {.lambda = options_.lambda, .iterations = options_.iterations},
                     random_.Fork(kTree), progress_);
  }

  absl::Status Calibrate(TreeModel::Parts& parts) {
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
