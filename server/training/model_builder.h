#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "core/model/fit.h"
#include "server/registry/registry.h"
#include "server/training/job.h"

namespace whatsit::server {

// The work of one training: from the stored views to a published model.
class ModelBuilder {
 public:
  // As FitModel.
  using FitFunction = std::function<absl::StatusOr<FittedModel>(
      const TrainingSet&, const FitOptions&, const FitObserver&)>;

  // What the pointers point to outlives the builder.
  ModelBuilder(const ObjectStore* objects, const ModelStore* models, Registry* registry,
               FitFunction fit);

  // Reports progress to `job` and returns its last event. `request` has passed CheckTrainRequest.
  // FailedPrecondition if there are no views; Cancelled if `stop` is requested.
  absl::StatusOr<v1::TrainResponse> Build(const v1::TrainRequest& request, TrainingJob& job,
                                          const std::stop_token& stop) const;

 private:
  // The record of a sound model that is what `request` would make, activated if it asks for that.
  absl::StatusOr<std::optional<v1::Model>> Reuse(const v1::TrainRequest& request) const;
  absl::StatusOr<v1::Model> FitAndPublish(const v1::TrainRequest& request, TrainingJob& job,
                                          const std::stop_token& stop) const;
  absl::StatusOr<Sighting> LoadView(const std::string& id) const;

  const ObjectStore* objects_;
  const ModelStore* models_;
  Registry* registry_;
  FitFunction fit_;
};

}  // namespace whatsit::server
