#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/eigenspace_model.h"
#include "core/model/eigenspace_parts.h"
#include "core/model/progress.h"

namespace whatsit {
namespace {

// Of the stages, in per cent of the training.
constexpr double kLearningCost = 65;
constexpr double kProjectingCost = 30;
constexpr double kManifoldsCost = 5;

// A "step" is the squared distance from a view to the most similar other view of its object.
// Stands in when no object has two different views.
constexpr float kUsualStep = 0.02F;
// A picture half-way between two views is a quarter of a step from either, and closer to the
// manifold. The limits are these shares of a step.
constexpr float kDistanceShare = 0.25F;
constexpr float kResidualShare = 0.5F;

absl::StatusOr<Matrix> LoadAppearance(const TrainingView& view) {
  ASSIGN_OR_RETURN(const Cutout cutout, LoadCutout(view));
  return NormaliseAppearance(cutout);
}

// The object's mean step; absent if all its views are the same.
std::optional<float> MeanStep(const Matrix& coordinates) {
  constexpr float kSame = 1e-7F;
  constexpr float kNone = std::numeric_limits<float>::infinity();
  float sum = 0;
  for (const auto& view : coordinates.rowwise()) {
    const Eigen::ArrayXf distances = (coordinates.rowwise() - view).rowwise().squaredNorm();
    sum += (distances > kSame).select(distances, kNone).minCoeff();
  }
  return std::isfinite(sum) ? std::optional(sum / coordinates.rows()) : std::nullopt;
}

// Each object's `residual_limit` comes in as the largest residual of its views. An object's own
// step is drawn towards the mean of all, since one that hardly changes as it turns still meets
// noise.
void SetLimits(std::vector<EigenspaceObject>& objects) {
  std::vector<std::optional<float>> steps(objects.size());
  ParallelFor(steps.size(), [&](int i) { steps[i] = MeanStep(objects[i].coordinates); });
  float sum = 0;
  for (const auto& step : steps) sum += step.value_or(0);
  const auto known = std::ranges::count_if(steps, &std::optional<float>::has_value);
  const float usual = known > 0 ? sum / known : kUsualStep;
  for (size_t i = 0; i < objects.size(); ++i) {
    const float step = std::sqrt(steps[i].value_or(usual) * usual);
    objects[i].distance_limit = kDistanceShare * step;
    objects[i].residual_limit += kResidualShare * step;
  }
}

EigenspaceObject Labels(const TrainingObject& taught) {
  EigenspaceObject object{.id = taught.id,
                          .category = taught.category,
                          .coordinates = Matrix(taught.views.size(), kJointDimensions)};
  for (const TrainingView& view : taught.views) {
    object.view_ids.push_back(view.id);
    object.viewpoints.push_back(view.viewpoint);
  }
  return object;
}

class Trainer {
 public:
  Trainer(const TrainingSet& set, const FitObserver& observer)
      : set_(set), progress_(observer, kLearningCost + kProjectingCost + kManifoldsCost) {
    for (int object = 0; object < std::ssize(set); ++object) {
      parts_.objects.push_back(Labels(set[object]));
      for (int view = 0; view < std::ssize(set[object].views); ++view) {
        views_.push_back({object, view});
      }
    }
  }

  absl::StatusOr<FittedModel> Fit(Random random) && {
    RETURN_IF_ERROR(LearnEigenspaces(random));
    RETURN_IF_ERROR(ProjectViews());
    progress_.Begin(FitProgress::Phase::kManifolds, kManifoldsCost);
    RETURN_IF_ERROR(progress_.Report(0));
    SetLimits(parts_.objects);
    std::shared_ptr<const Model> model = MakeEigenspaceModel(std::move(parts_));
    RETURN_IF_ERROR(progress_.Report(1));
    return FittedModel{std::move(model), progress_.state()};
  }

 private:
  static constexpr int kBatchSize = EigenspaceLearner::kBatchSize;

  struct Place {
    int object;
    int view;
  };

  int size() const { return static_cast<int>(views_.size()); }

  absl::StatusOr<Matrix> Load(int index) const {
    return LoadAppearance(set_[views_[index].object].views[views_[index].view]);
  }

  // Shuffled views make each batch speak for the whole set, so that no axis is dropped too early.
  absl::Status LearnEigenspaces(Random random) {
    progress_.Begin(FitProgress::Phase::kProjection, kLearningCost);
    const std::vector<int> order = random.Sample(size(), size());
    std::array<EigenspaceLearner, kBands> learners;
    for (int first = 0; first < size(); first += kBatchSize) {
      RETURN_IF_ERROR(progress_.Report(static_cast<double>(first) / size()));
      const int count = std::min(kBatchSize, size() - first);
      Matrix batch(kBands * count, kAppearancePixels);
      RETURN_IF_ERROR(TryParallelFor(count, [&](int i) -> absl::Status {
        ASSIGN_OR_RETURN(const Matrix appearance, Load(order[first + i]));
        for (int band = 0; band < kBands; ++band) {
          batch.row(band * count + i) = appearance.row(band);
        }
        return absl::OkStatus();
      }));
      ParallelFor(kBands, [&](int band) {
        learners[band].Add(batch.middleRows(band * count, count), random.Fork(first + band));
      });
    }
    std::ranges::transform(learners, parts_.bands.begin(), &EigenspaceLearner::Finish);
    return absl::OkStatus();
  }

  absl::Status ProjectViews() {
    progress_.Begin(FitProgress::Phase::kFeatures, kProjectingCost);
    std::vector<float> residuals(size());
    RETURN_IF_ERROR(progress_.ForEach(size(), kBatchSize, [&](int i) -> absl::Status {
      ASSIGN_OR_RETURN(const Matrix appearance, Load(i));
      const Eigenspace::Projection projection = parts_.Project(appearance);
      parts_.objects[views_[i].object].coordinates.row(views_[i].view) = projection.coordinates;
      residuals[i] = projection.residual;
      return absl::OkStatus();
    }));
    for (int i = 0; i < size(); ++i) {
      float& largest = parts_.objects[views_[i].object].residual_limit;
      largest = std::max(largest, residuals[i]);
    }
    return absl::OkStatus();
  }

  const TrainingSet& set_;
  std::vector<Place> views_;
  EigenspaceParts parts_;
  Progress progress_;
};

}  // namespace

absl::StatusOr<FittedModel> FitEigenspaceModel(const TrainingSet& set, const FitOptions& options,
                                               const FitObserver& observer) {
  return Trainer(set, observer).Fit(Random(options.seed));
}

}  // namespace whatsit
