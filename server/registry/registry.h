#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/model.h"
#include "server/store/model_store.h"
#include "server/store/object_store.h"

namespace whatsit::server {

// All that one request needs. It stays valid and unchanged whatever the registry does meanwhile.
struct Snapshot {
  int version = 0;
  std::shared_ptr<const Model> model;
  // The current names of at least the model's objects.
  std::shared_ptr<const ObjectNames> names;
};

// The models that are in memory: the active one, and the few others that were asked for last. Safe
// to share between threads. Getting a loaded model waits for no load, write or database call.
class Registry {
 public:
  // As LoadModel.
  using LoadFunction =
      std::function<absl::StatusOr<std::shared_ptr<const Model>>(std::span<const Chunk>)>;

  // Room for a canary beside a rollback.
  static constexpr int kMaxInactiveModels = 2;

  // The stores outlive the registry.
  Registry(const ObjectStore* objects, ModelStore* models, LoadFunction load);

  // Loads the active model, if there is one. If it is damaged, its nearest sound ancestor serves in
  // its place, and Warnings says so.
  absl::Status Start();

  // FailedPrecondition if no model is active.
  absl::StatusOr<Snapshot> Active() const;

  // Loads the version if need be. NotFound if it does not exist; DataLoss if it is damaged.
  absl::StatusOr<Snapshot> Get(int version);

  // Stores a new model and, if its record says `active`, swaps it in. Returns the stored record.
  absl::StatusOr<v1::Model> Publish(const ModelEntry& entry, std::shared_ptr<const Model> model);

  // Makes a stored version the active one. On failure, the one before goes on serving.
  absl::Status Activate(int version);

  // To be called after an object's name or category has changed.
  absl::Status RefreshNames();

  // The damaged models that Start refused, until another is activated.
  std::vector<std::string> Warnings() const;

 private:
  struct Loaded {
    int version = 0;
    std::shared_ptr<const Model> model;
  };

  std::optional<Snapshot> FindLoaded(int version);
  absl::StatusOr<Loaded> Load(int version) const;
  // Keeps a model in memory, and lets go of the one that is then too many.
  void Hold(Loaded loaded, bool as_active);

  const ObjectStore* objects_;
  ModelStore* models_;
  LoadFunction load_;

  // Held for slow work, so that it happens in memory in the same order as in the database.
  std::mutex change_mutex_;
  std::mutex names_mutex_;

  // Guards the rest, and is held only to copy pointers.
  mutable std::mutex mutex_;
  Loaded active_;
  std::list<Loaded> inactive_;  // Most recently used first.
  std::shared_ptr<const ObjectNames> names_;
  std::vector<std::string> warnings_;
};

}  // namespace whatsit::server
