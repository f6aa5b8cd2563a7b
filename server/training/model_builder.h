#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "server/registry/registry.h"
#include "server/training/engine.h"
#include "server/training/job.h"

namespace whatsit::server {

// The work of a training: from the stored views to a published model. One Build and one Refit may
// run at the same time. Both report progress to `job` and return its last event. They fail with
// FailedPrecondition if there are no views, and with Cancelled if the job is.
class ModelBuilder {
 public:
  // What the pointers point to outlives the builder.
  ModelBuilder(const ObjectStore* objects, const ModelStore* models, Registry* registry,
               Engine engine);

  // Warm, if there is a model to start from. `request` has passed CheckTrainRequest.
  absl::StatusOr<v1::TrainResponse> Build(const v1::TrainRequest& request, TrainingJob& job);

  // Replaces the newest model that `settings` would start from, if it is outgrown, with one trained
  // from nothing, which then learns what Build has published in the meantime.
  absl::StatusOr<v1::TrainResponse> Refit(const v1::TrainingSettings& settings, TrainingJob& job);

  // The newest trained model, if it has the server's backbone: the one that a refit may be owed to.
  absl::StatusOr<std::optional<v1::Model>> NewestTrained() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Run {
    const v1::TrainingSettings& settings;
    TrainingJob& job;
    Clock::time_point start = Clock::now();
  };

  // A model, stored or not yet.
  struct Draft {
    ModelEntry entry;
    std::shared_ptr<const Model> model;
    std::vector<Advice> advice;
  };

  absl::StatusOr<v1::TrainResponse> TryBuild(const v1::TrainRequest& request, const Run& run);
  absl::StatusOr<v1::TrainResponse> TryRefit(const Run& run);

  FitOptions OptionsOf(const Run& run) const;
  // Whether a training with `settings` can start from this model.
  bool Suits(const ModelEntry& entry, const v1::TrainingSettings& settings) const;

  // The newest sound, trained model that suits `settings`: the one that they would make, if it
  // exists.
  absl::StatusOr<std::optional<Draft>> FindParent(const v1::TrainingSettings& settings,
                                                  int64_t revision) const;
  absl::StatusOr<ModelEntry> Newest(const v1::TrainingSettings& settings) const;

  absl::StatusOr<Draft> Fit(const Run& run) const;
  // Nothing, if it would be better to Fit.
  absl::StatusOr<std::optional<Draft>> Update(const Draft& parent, const Run& run) const;
  absl::StatusOr<TrainingData> ReadData(int64_t known_revision) const;
  absl::StatusOr<Sighting> LoadView(const std::string& id) const;

  absl::StatusOr<v1::TrainResponse> Publish(Draft draft, const Model* base, const Run& run) const;
  absl::StatusOr<v1::TrainResponse> Done(const v1::Model& record, bool unchanged) const;

  const ObjectStore* objects_;
  const ModelStore* models_;
  Registry* registry_;
  const Engine engine_;
  const ObjectStore::ViewLoader loader_;
  // Held from the choice of a parent until its successor is published, so that versions form a
  // line.
  std::mutex turn_;
};

}  // namespace whatsit::server
