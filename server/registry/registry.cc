#include "server/registry/registry.h"

#include <malloc.h>

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/registry/from_store.h"

namespace whatsit::server {
namespace {

// Keeps of the exporter's record what is still true here.
ModelEntry ImportedEntry(const Archive& archive) {
  ModelEntry entry{.set_aside = true};
  v1::Model& record = entry.record;
  if (!record.ParseFromString(archive.provenance)) record.Clear();
  record.DiscardUnknownFields();
  record.clear_active();
  record.clear_labels();
  record.clear_parent_version();
  record.clear_outgrown();
  record.set_origin(v1::Model::IMPORTED);
  record.set_object_count(archive.names.size());
  return entry;
}

}  // namespace

Registry::Registry(const ObjectStore* objects, ModelStore* models, ModelLoader loader)
    : objects_(objects), models_(models), loader_(std::move(loader)) {}

absl::Status Registry::Start() { return Reload(absl::OkStatus); }

absl::Status Registry::Reload(absl::FunctionRef<absl::Status()> replace) {
  const std::lock_guard changing(change_mutex_);
  RETURN_IF_ERROR(replace());
  const absl::StatusOr<LoadedModels> fresh = LoadActive(*objects_, *models_, loader_);
  // Even after a failure, the old models are no longer the database's.
  Change([&](LoadedModels& loaded) { loaded = fresh.value_or(LoadedModels()); });
  // The chunks that were read take as much memory as the model, and the allocator would keep it.
  malloc_trim(0);
  return fresh.status();
}

std::optional<int> Registry::ActiveVersion() const {
  const std::lock_guard lock(mutex_);
  return loaded_.active() ? std::optional(loaded_.active()->version) : std::nullopt;
}

std::optional<int> Registry::RefusedVersion() const {
  const std::lock_guard lock(mutex_);
  return loaded_.refusals().active_version();
}

std::shared_ptr<const ObjectNames> Registry::Names() const {
  const std::lock_guard lock(mutex_);
  return loaded_.catalogue().names;
}

absl::StatusOr<Snapshot> Registry::Get(const std::string& name) {
  ASSIGN_OR_RETURN(Snapshot snapshot, Inspect(name));
  if (snapshot.model != nullptr) return snapshot;
  return absl::FailedPreconditionError(absl::StrFormat(
      "every object of model %d has been deleted; teach others with `whatsit add`, then run "
      "`whatsit train`",
      snapshot.version));
}

absl::StatusOr<Snapshot> Registry::Inspect(const std::string& name) {
  {
    const std::lock_guard lock(mutex_);
    ASSIGN_OR_RETURN(const int version, VersionOf(name));
    if (std::optional<Snapshot> found = loaded_.Find(version)) return *std::move(found);
    if (!loaded_.catalogue().versions.contains(version)) return NoSuchModel(version);
    RETURN_IF_ERROR(loaded_.refusals().CauseOf(version));
  }
  const std::lock_guard changing(change_mutex_);
  ASSIGN_OR_RETURN(const int version, Resolve(name));
  return FindOrLoad(version);
}

absl::StatusOr<v1::Model> Registry::Publish(const ModelEntry& entry,
                                            const std::shared_ptr<const Model>& model,
                                            const Model* base) {
  const auto store = [&](const std::vector<Chunk>& chunks) {
    const std::lock_guard changing(change_mutex_);
    return Store(entry, model, chunks, {});
  };
  absl::StatusOr<v1::Model> record = store(model->ToChunks(base));
  // The base's version was deleted during the training.
  return absl::IsAborted(record.status()) ? store(model->ToChunks()) : std::move(record);
}

absl::StatusOr<v1::Model> Registry::Import(const Archive& archive) {
  absl::StatusOr<std::shared_ptr<const Model>> model = loader_.from_chunks(archive.chunks, nullptr);
  if (absl::IsDataLoss(model.status())) {
    return absl::InvalidArgumentError(
        absl::StrCat("the exported model is damaged: ", model.status().message()));
  }
  RETURN_IF_ERROR(model.status());
  ASSIGN_OR_RETURN(NamedModel named, NamedModel::Join(*std::move(model), archive.names));
  const std::lock_guard changing(change_mutex_);
  return Store(ImportedEntry(archive), std::move(named.model), archive.chunks, named.names);
}

absl::StatusOr<Archive> Registry::Export(const std::string& name) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, Get(name));
  ASSIGN_OR_RETURN(const ModelEntry entry, models_->Get(snapshot.version));
  Archive archive{.chunks = snapshot.model->ToChunks(),
                  .provenance = entry.record.SerializeAsString()};
  for (const std::string& id : snapshot.model->ObjectIds())
    archive.names[id] = snapshot.names->at(id);
  return archive;
}

absl::StatusOr<v1::Model> Registry::Activate(const std::string& name) {
  const std::lock_guard changing(change_mutex_);
  ASSIGN_OR_RETURN(const int version, Resolve(name));
  return Switch(version, /*pinned=*/name != kLatest);
}

absl::StatusOr<v1::Model> Registry::ActivateUnlessPinned(int version) {
  const std::lock_guard changing(change_mutex_);
  ASSIGN_OR_RETURN(const std::optional<int> pinned, models_->PinnedVersion());
  return pinned ? RecordOf(version) : Switch(version, /*pinned=*/false);
}

absl::StatusOr<v1::Model> Registry::Label(const std::string& name, const std::string& label) {
  const std::lock_guard changing(change_mutex_);
  ASSIGN_OR_RETURN(const int version, Resolve(name));
  // So that no robot is pointed at a damaged model.
  RETURN_IF_ERROR(FindOrLoad(version).status());
  RETURN_IF_ERROR(models_->SetLabel(label, version));
  RETURN_IF_ERROR(Refresh());
  return RecordOf(version);
}

absl::Status Registry::DeleteLabel(const std::string& label) {
  const std::lock_guard changing(change_mutex_);
  RETURN_IF_ERROR(models_->DeleteLabel(label));
  return Refresh();
}

absl::Status Registry::Delete(const std::string& name) {
  const std::lock_guard changing(change_mutex_);
  ASSIGN_OR_RETURN(const int version, Resolve(name));
  // The store does not know of one that serves in place of a damaged one.
  if (version == ActiveVersion()) return ModelIsActive(version);
  RETURN_IF_ERROR(models_->Delete(version));
  Change([&](LoadedModels& loaded) { loaded.refusals().Forget(version); });
  return Refresh();
}

absl::Status Registry::RefreshNames() {
  const std::lock_guard changing(change_mutex_);
  return Refresh();
}

std::vector<std::string> Registry::Warnings() const {
  const std::optional<int> serving = ActiveVersion();
  const std::lock_guard lock(mutex_);
  return loaded_.refusals().Warnings(serving);
}

absl::StatusOr<int> Registry::VersionOf(const std::string& name) const {
  const Catalogue& catalogue = loaded_.catalogue();
  if (name.empty()) {
    if (loaded_.active()) return loaded_.active()->version;
    if (const std::optional<int> refused = loaded_.refusals().active_version()) {
      return absl::FailedPreconditionError(loaded_.refusals().CauseOf(*refused).message());
    }
    return absl::FailedPreconditionError(
        catalogue.versions.empty()
            ? "no model is active yet; teach objects with `whatsit add`, then run `whatsit train`"
            : "no model is active yet; choose one with `whatsit models activate`");
  }
  if (name == kLatest) {
    if (!catalogue.versions.empty()) return *catalogue.versions.rbegin();
    return absl::NotFoundError("there is no model yet; run `whatsit train`");
  }
  if (int version = 0; absl::SimpleAtoi(name, &version)) return version;
  const auto labelled = catalogue.version_of_label.find(name);
  if (labelled == catalogue.version_of_label.end()) return NoSuchLabel(name);
  return labelled->second;
}

absl::StatusOr<int> Registry::Resolve(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return VersionOf(name);
}

absl::StatusOr<Snapshot> Registry::FindOrLoad(int version) {
  std::shared_ptr<const Model> base;
  {
    const std::lock_guard lock(mutex_);
    if (std::optional<Snapshot> found = loaded_.Find(version)) return *std::move(found);
    if (loaded_.active()) base = loaded_.active()->stored;
  }
  const auto model = LoadVersion(*models_, loader_, version, base.get());
  if (IsRefusal(model.status())) {
    Change([&](LoadedModels& loaded) { loaded.refusals().Add(version, model.status()); });
  }
  RETURN_IF_ERROR(model.status());
  Snapshot snapshot;
  Change([&](LoadedModels& loaded) { snapshot = loaded.Hold(version, *model); });
  return snapshot;
}

absl::StatusOr<v1::Model> Registry::Store(ModelEntry entry, std::shared_ptr<const Model> model,
                                          std::span<const Chunk> chunks,
                                          const ObjectNames& imported) {
  entry.record.set_backbone_checksum(model->BackboneChecksum());
  ASSIGN_OR_RETURN(v1::Model record, models_->Add(entry, chunks, imported));
  RETURN_IF_ERROR(Refresh());
  Change([&](LoadedModels& loaded) {
    loaded.Hold(record.version(), std::move(model));
    // Storing a chunk mends it for every version that shares it.
    loaded.refusals().ForgetInactive();
  });
  if (record.active()) Serve(record.version());
  return record;
}

absl::StatusOr<v1::Model> Registry::Switch(int version, bool pinned) {
  RETURN_IF_ERROR(FindOrLoad(version).status());
  RETURN_IF_ERROR(models_->Activate(version, pinned));
  Serve(version);
  return RecordOf(version);
}

absl::StatusOr<v1::Model> Registry::RecordOf(int version) const {
  ASSIGN_OR_RETURN(ModelEntry entry, models_->Get(version));
  return std::move(entry.record);
}

absl::Status Registry::Refresh() {
  ASSIGN_OR_RETURN(Catalogue catalogue, ReadCatalogue(*objects_, *models_));
  Change([&](LoadedModels& loaded) { loaded.Update(std::move(catalogue)); });
  return absl::OkStatus();
}

// On a copy, so that no request waits while a model is made or freed.
void Registry::Change(absl::FunctionRef<void(LoadedModels&)> change) {
  LoadedModels copy;
  {
    const std::lock_guard lock(mutex_);
    copy = loaded_;
  }
  change(copy);
  const std::lock_guard lock(mutex_);
  std::swap(loaded_, copy);
}

void Registry::Serve(int version) {
  Change([&](LoadedModels& loaded) {
    loaded.Activate(version);
    loaded.refusals() = {};
  });
}

}  // namespace whatsit::server
