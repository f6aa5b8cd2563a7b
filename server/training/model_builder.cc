#include "server/training/model_builder.h"

#include <google/protobuf/util/message_differencer.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "server/convert/sighting.h"
#include "server/training/events.h"
#include "server/training/settings.h"

namespace whatsit::server {
namespace {

using google::protobuf::util::MessageDifferencer;

std::chrono::milliseconds Since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() -
                                                               start);
}

FitObserver Observer(TrainingJob& job) {
  return [&job, start = std::chrono::steady_clock::now()](const FitProgress& progress) {
    job.Report(FittingEvent(progress, Since(start)));
    return !job.cancelled();
  };
}

ModelEntry EntryOf(const v1::TrainingSettings& settings, const TrainingData& data,
                   const FitProgress& summary, v1::Model::Origin origin) {
  ModelEntry entry{.data_revision = data.revision};
  v1::Model& record = entry.record;
  record.set_origin(origin);
  *record.mutable_settings() = settings;
  record.set_object_count(data.set.size());
  record.set_view_count(data.view_count);
  record.set_iteration_count(summary.iteration);
  if (summary.objective) record.set_objective(*summary.objective);
  if (summary.validation_accuracy) record.set_validation_accuracy(*summary.validation_accuracy);
  return entry;
}

// An object with no views, such as an imported one, drops out of a trained model.
void AdviseOnForgotten(const Model& before, const Model& after, std::vector<Advice>& advice) {
  const std::vector<std::string> ids = after.ObjectIds();
  const std::unordered_set<std::string> kept(ids.begin(), ids.end());
  for (const std::string& id : before.ObjectIds()) {
    if (!kept.contains(id)) advice.insert(advice.begin(), {id, FewViews{0, kRecommendedViews}});
  }
}

// Aborted means that what an attempt had read no longer holds, as when a view has been deleted.
absl::StatusOr<v1::TrainResponse> Retry(
    const TrainingJob& job, absl::FunctionRef<absl::StatusOr<v1::TrainResponse>()> attempt) {
  while (!job.cancelled()) {
    absl::StatusOr<v1::TrainResponse> result = attempt();
    if (!absl::IsAborted(result.status())) return result;
  }
  return absl::CancelledError();
}

}  // namespace

ModelBuilder::ModelBuilder(const ObjectStore* objects, const ModelStore* models, Registry* registry,
                           Engine engine)
    : objects_(objects),
      models_(models),
      registry_(registry),
      engine_(std::move(engine)),
      loader_(std::bind_front(&ModelBuilder::LoadView, this)) {}

absl::StatusOr<v1::TrainResponse> ModelBuilder::Build(const v1::TrainRequest& request,
                                                      TrainingJob& job) {
  const std::lock_guard turn(turn_);
  const Run run{request.settings(), job};
  return Retry(job, [&] { return TryBuild(request, run); });
}

absl::StatusOr<v1::TrainResponse> ModelBuilder::Refit(const v1::TrainingSettings& settings,
                                                      TrainingJob& job) {
  const Run run{settings, job};
  return Retry(job, [&] { return TryRefit(run); });
}

absl::StatusOr<std::optional<v1::Model>> ModelBuilder::NewestTrained() const {
  ASSIGN_OR_RETURN(const std::vector<ModelEntry> entries, models_->All());
  for (const ModelEntry& entry : entries) {
    if (entry.record.origin() == v1::Model::IMPORTED) continue;
    if (engine_.load.HasBackboneOf(entry.record)) return entry.record;
    break;
  }
  return std::nullopt;
}

absl::StatusOr<v1::TrainResponse> ModelBuilder::TryBuild(const v1::TrainRequest& request,
                                                         const Run& run) {
  ASSIGN_OR_RETURN(const int64_t revision, objects_->Revision());
  std::optional<Draft> parent;
  if (!request.full()) {
    ASSIGN_OR_RETURN(parent, FindParent(run.settings, revision));
  }
  std::optional<Draft> draft;
  if (parent && parent->entry.data_revision < revision) {
    ASSIGN_OR_RETURN(draft, Update(*parent, run));
  } else if (parent && MessageDifferencer::Equals(parent->entry.record.settings(), run.settings)) {
    v1::Model& record = parent->entry.record;
    if (!request.no_activate()) {
      ASSIGN_OR_RETURN(record, registry_->ActivateUnlessPinned(record.version()));
    }
    return Done(record, /*unchanged=*/true);
  }
  if (!draft) {
    parent.reset();
    ASSIGN_OR_RETURN(draft, Fit(run));
  }
  draft->entry.record.set_active(!request.no_activate());
  draft->entry.set_aside = request.no_activate();
  return Publish(*std::move(draft), parent ? parent->model.get() : nullptr, run);
}

absl::StatusOr<v1::TrainResponse> ModelBuilder::TryRefit(const Run& run) {
  ASSIGN_OR_RETURN(ModelEntry newest, Newest(run.settings));
  if (!newest.record.outgrown()) return Done(newest.record, /*unchanged=*/true);
  ASSIGN_OR_RETURN(Draft draft, Fit(run));

  const std::lock_guard turn(turn_);
  ASSIGN_OR_RETURN(newest, Newest(run.settings));
  if (!newest.record.outgrown()) return Done(newest.record, /*unchanged=*/true);
  if (newest.data_revision > draft.entry.data_revision) {
    ASSIGN_OR_RETURN(std::optional<Draft> caught_up, Update(draft, run));
    if (!caught_up) return absl::AbortedError("the refit is out of date");
    // What a training from nothing has measured and advised still holds for most objects.
    if (draft.entry.record.has_validation_accuracy()) {
      caught_up->entry.record.set_validation_accuracy(draft.entry.record.validation_accuracy());
    }
    caught_up->advice = std::move(draft.advice);
    draft = *std::move(caught_up);
  }
  draft.entry.record.set_origin(v1::Model::REFIT);
  draft.entry.record.clear_parent_version();
  draft.entry.record.set_active(newest.record.active());
  draft.entry.set_aside = newest.set_aside && !newest.record.active();
  return Publish(std::move(draft), nullptr, run);
}

FitOptions ModelBuilder::OptionsOf(const Run& run) const {
  FitOptions options = ToFitOptions(run.settings);
  options.backbone = engine_.backbone;
  return options;
}

bool ModelBuilder::Suits(const ModelEntry& entry, const v1::TrainingSettings& settings) const {
  return entry.record.origin() != v1::Model::IMPORTED &&
         AreOfOneLine(entry.record.settings(), settings) &&
         engine_.load.HasBackboneOf(entry.record);
}

absl::StatusOr<std::optional<ModelBuilder::Draft>> ModelBuilder::FindParent(
    const v1::TrainingSettings& settings, int64_t revision) const {
  ASSIGN_OR_RETURN(std::vector<ModelEntry> entries, models_->All());
  std::ranges::stable_partition(entries, [&](const ModelEntry& entry) {
    return entry.data_revision == revision &&
           MessageDifferencer::Equals(entry.record.settings(), settings);
  });
  for (const ModelEntry& entry : entries) {
    if (!Suits(entry, settings)) continue;
    const absl::StatusOr<Snapshot> loaded =
        registry_->Inspect(std::to_string(entry.record.version()));
    if (loaded.ok()) return Draft{entry, loaded->stored};
  }
  return std::nullopt;
}

absl::StatusOr<ModelEntry> ModelBuilder::Newest(const v1::TrainingSettings& settings) const {
  ASSIGN_OR_RETURN(std::vector<ModelEntry> entries, models_->All());
  for (ModelEntry& entry : entries) {
    if (Suits(entry, settings)) return std::move(entry);
  }
  return absl::FailedPreconditionError("the model that was to be refitted has been deleted");
}

absl::StatusOr<ModelBuilder::Draft> ModelBuilder::Fit(const Run& run) const {
  ASSIGN_OR_RETURN(const TrainingData data, ReadData(0));
  ASSIGN_OR_RETURN(FittedModel fitted, engine_.fit(data.set, OptionsOf(run), Observer(run.job)));
  return Draft{EntryOf(run.settings, data, fitted.summary, v1::Model::FULL),
               std::move(fitted.model), std::move(fitted.advice)};
}

absl::StatusOr<std::optional<ModelBuilder::Draft>> ModelBuilder::Update(const Draft& parent,
                                                                        const Run& run) const {
  ASSIGN_OR_RETURN(const TrainingData data, ReadData(parent.entry.data_revision));
  const FitOptions options = OptionsOf(run);
  const UpdatePlan plan = engine_.plan(*parent.model, data.set, options);
  if (plan == UpdatePlan::kRefit) return std::nullopt;
  ASSIGN_OR_RETURN(FittedModel fitted,
                   engine_.update(*parent.model, data.set, options, Observer(run.job)));
  ModelEntry entry = EntryOf(run.settings, data, fitted.summary, v1::Model::WARM);
  entry.record.set_parent_version(parent.entry.record.version());
  entry.record.set_outgrown(plan == UpdatePlan::kWarmThenRefit || parent.entry.record.outgrown());
  return Draft{std::move(entry), std::move(fitted.model), std::move(fitted.advice)};
}

absl::StatusOr<TrainingData> ModelBuilder::ReadData(int64_t known_revision) const {
  ASSIGN_OR_RETURN(TrainingData data, objects_->ReadTrainingData(&loader_, known_revision));
  if (!data.set.empty()) return data;
  return absl::FailedPreconditionError(
      "there is nothing to train on; teach objects with `whatsit add` first");
}

absl::StatusOr<Sighting> ModelBuilder::LoadView(const std::string& id) const {
  const absl::StatusOr<v1::View> view = objects_->GetView(id);
  if (absl::IsNotFound(view.status())) return absl::AbortedError("a view has been deleted");
  RETURN_IF_ERROR(view.status());
  absl::StatusOr<Sighting> sighting = DecodeSighting(view->frame(), view->region());
  if (sighting.ok()) return sighting;
  return DamagedView(*view, std::string(sighting.status().message()));
}

absl::StatusOr<v1::TrainResponse> ModelBuilder::Publish(Draft draft, const Model* base,
                                                        const Run& run) const {
  if (run.job.cancelled()) return absl::CancelledError();
  *draft.entry.record.mutable_training_duration() =
      google::protobuf::util::TimeUtil::MillisecondsToDuration(Since(run.start).count());
  run.job.Report(SavingEvent(draft.entry.record));
  if (const absl::StatusOr<Snapshot> active = registry_->Get(""); active.ok()) {
    AdviseOnForgotten(*active->model, *draft.model, draft.advice);
  }
  ASSIGN_OR_RETURN(const v1::Model record, registry_->Publish(draft.entry, draft.model, base));
  ASSIGN_OR_RETURN(v1::TrainResponse event, Done(record, /*unchanged=*/false));
  AddAdvice(draft.advice, *registry_->Names(), event);
  return event;
}

absl::StatusOr<v1::TrainResponse> ModelBuilder::Done(const v1::Model& record,
                                                     bool unchanged) const {
  v1::TrainResponse event = DoneEvent(record, unchanged);
  ASSIGN_OR_RETURN(const std::optional<int> pinned, models_->PinnedVersion());
  if (pinned) event.set_pinned_version(*pinned);
  return event;
}

}  // namespace whatsit::server
