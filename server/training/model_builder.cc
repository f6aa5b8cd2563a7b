#include "server/training/model_builder.h"

#include <google/protobuf/util/time_util.h>

#include <chrono>
#include <utility>

#include "absl/strings/str_format.h"
#include "server/convert/sighting.h"
#include "server/training/events.h"
#include "server/training/settings.h"

namespace whatsit::server {
namespace {

using Clock = std::chrono::steady_clock;

std::chrono::milliseconds Since(Clock::time_point start) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
}

v1::Model Record(const v1::TrainRequest& request, const TrainingSet& set,
                 const FitProgress& summary, std::chrono::milliseconds duration) {
  v1::Model record;
  record.set_active(!request.no_activate());
  *record.mutable_settings() = request.settings();
  record.set_object_count(set.size());
  for (const TrainingObject& object : set) {
    record.set_view_count(record.view_count() + object.views.size());
  }
  record.set_iteration_count(summary.iteration);
  if (summary.objective) record.set_objective(*summary.objective);
  if (summary.validation_accuracy) record.set_validation_accuracy(*summary.validation_accuracy);
  *record.mutable_training_duration() =
      google::protobuf::util::TimeUtil::MillisecondsToDuration(duration.count());
  return record;
}

}  // namespace

ModelBuilder::ModelBuilder(const ObjectStore* objects, const ModelStore* models, Registry* registry,
                           FitFunction fit)
    : objects_(objects), models_(models), registry_(registry), fit_(std::move(fit)) {}

absl::StatusOr<v1::TrainResponse> ModelBuilder::Build(const v1::TrainRequest& request,
                                                      TrainingJob& job,
                                                      const std::stop_token& stop) const {
  if (!request.full()) {
    ASSIGN_OR_RETURN(const std::optional<v1::Model> record, Reuse(request));
    if (record) return DoneEvent(*record, /*unchanged=*/true);
  }
  ASSIGN_OR_RETURN(const v1::Model record, FitAndPublish(request, job, stop));
  return DoneEvent(record, /*unchanged=*/false);
}

absl::StatusOr<std::optional<v1::Model>> ModelBuilder::Reuse(
    const v1::TrainRequest& request) const {
  ASSIGN_OR_RETURN(const int64_t revision, objects_->Revision());
  ASSIGN_OR_RETURN(std::optional<v1::Model> record, models_->Find(revision, request.settings()));
  if (!record || !registry_->Get(record->version()).ok()) return std::nullopt;
  if (!request.no_activate()) {
    RETURN_IF_ERROR(registry_->Activate(record->version()));
    record->set_active(true);
  }
  return record;
}

absl::StatusOr<v1::Model> ModelBuilder::FitAndPublish(const v1::TrainRequest& request,
                                                      TrainingJob& job,
                                                      const std::stop_token& stop) const {
  const Clock::time_point start = Clock::now();
  const ObjectStore::ViewLoader loader = std::bind_front(&ModelBuilder::LoadView, this);
  ASSIGN_OR_RETURN(const TrainingData data, objects_->ReadTrainingData(&loader));
  if (data.set.empty()) {
    return absl::FailedPreconditionError(
        "there is nothing to train on; teach objects with `whatsit add` first");
  }
  const FitObserver observer = [&](const FitProgress& progress) {
    job.Report(FittingEvent(progress, Since(start)));
    return !stop.stop_requested();
  };
  ASSIGN_OR_RETURN(FittedModel fitted, fit_(data.set, ToFitOptions(request.settings()), observer));

  ModelEntry entry{Record(request, data.set, fitted.summary, Since(start)), data.revision};
  if (const absl::StatusOr<Snapshot> parent = registry_->Active(); parent.ok()) {
    entry.record.set_parent_version(parent->version);
  }
  job.Report(SavingEvent(entry.record));
  return registry_->Publish(entry, std::move(fitted.model));
}

absl::StatusOr<Sighting> ModelBuilder::LoadView(const std::string& id) const {
  ASSIGN_OR_RETURN(const v1::View view, objects_->GetView(id));
  absl::StatusOr<Sighting> sighting = DecodeSighting(view.frame(), view.region());
  if (sighting.ok()) return sighting;
  return absl::DataLossError(
      absl::StrFormat(R"(the stored view %s of "%s" is damaged (%s); add it again)", id,
                      view.instance(), sighting.status().message()));
}

}  // namespace whatsit::server
