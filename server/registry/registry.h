#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/registry/loaded_models.h"
#include "server/registry/model_loader.h"
#include "server/store/model_store.h"
#include "server/store/names.h"
#include "server/store/object_store.h"

namespace whatsit::server {

// Keeps the models in memory in step with those in the database. Safe to share between threads.
// Getting a loaded model waits for no load, write or database call.
//
// A `name` is a version in decimal, a label, kLatest or, if empty, the active version. NotFound if
// there is no such model; FailedPrecondition if none is active, or it needs another backbone;
// DataLoss if it is needed and damaged.
class Registry {
 public:
  // The stores outlive the registry.
  Registry(const ObjectStore* objects, ModelStore* models, ModelLoader loader);

  // Loads the active model, if there is one. If it is damaged, the newest sound one before it that
  // was not set aside serves in its place; if it needs another backbone, none does. Warnings says
  // so. FailedPrecondition if its format is newer than this release.
  absl::Status Start();

  // Runs `replace`, which may change anything in the database, and then starts afresh. The models
  // in memory serve until then, and go on if `replace` fails.
  absl::Status Reload(absl::FunctionRef<absl::Status()> replace);

  const ModelLoader& loader() const { return loader_; }

  // The version that serves.
  std::optional<int> ActiveVersion() const;
  // The version that should serve, if it was refused.
  std::optional<int> RefusedVersion() const;
  // Of at least the objects of every version.
  std::shared_ptr<const ObjectNames> Names() const;

  // A snapshot that has a model, loaded if need be. FailedPrecondition if all its objects are
  // deleted.
  absl::StatusOr<Snapshot> Get(const std::string& name);
  // The same, but it may have none.
  absl::StatusOr<Snapshot> Inspect(const std::string& name);

  // Stores a new model as ModelStore::Add does and, if that activates it, swaps it in. `base`, if
  // not null, is a stored model with which it shares chunks.
  absl::StatusOr<v1::Model> Publish(const ModelEntry& entry,
                                    const std::shared_ptr<const Model>& model, const Model* base);

  // Checks and stores a model from elsewhere. Its names have been checked.
  absl::StatusOr<v1::Model> Import(const Archive& archive);
  absl::StatusOr<Archive> Export(const std::string& name);

  // Pins a version or, for kLatest, ends the pin. On failure, the model before goes on serving.
  absl::StatusOr<v1::Model> Activate(const std::string& name);
  absl::StatusOr<v1::Model> ActivateUnlessPinned(int version);

  // `label` has been checked.
  absl::StatusOr<v1::Model> Label(const std::string& name, const std::string& label);
  absl::Status DeleteLabel(const std::string& label);
  absl::Status Delete(const std::string& name);

  // To be called after an object has been renamed, moved or deleted.
  absl::Status RefreshNames();

  // Why models have been refused, until another is activated.
  std::vector<std::string> Warnings() const;

 private:
  // Needs `mutex_`.
  absl::StatusOr<int> VersionOf(const std::string& name) const;

  // These need `change_mutex_`.
  absl::StatusOr<int> Resolve(const std::string& name) const;
  absl::StatusOr<Snapshot> FindOrLoad(int version);
  absl::StatusOr<v1::Model> Store(ModelEntry entry, std::shared_ptr<const Model> model,
                                  std::span<const Chunk> chunks, const ObjectNames& imported);
  absl::StatusOr<v1::Model> Switch(int version, bool pinned);
  absl::StatusOr<v1::Model> RecordOf(int version) const;
  absl::Status Refresh();
  void Change(absl::FunctionRef<void(LoadedModels&)> change);
  void Serve(int version);

  const ObjectStore* objects_;
  ModelStore* models_;
  const ModelLoader loader_;

  // Held for slow work, so that it happens in memory in the same order as in the database.
  std::mutex change_mutex_;

  // Guards `loaded_`, and is held only to copy pointers.
  mutable std::mutex mutex_;
  LoadedModels loaded_;
};

}  // namespace whatsit::server
