#include "server/registry/registry.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace whatsit::server {

Registry::Registry(const ObjectStore* objects, ModelStore* models, LoadFunction load)
    : objects_(objects), models_(models), load_(std::move(load)) {}

absl::Status Registry::Start() {
  RETURN_IF_ERROR(RefreshNames());
  ASSIGN_OR_RETURN(std::optional<int> version, models_->ActiveVersion());
  std::vector<std::string> warnings;
  while (version) {
    absl::StatusOr<Loaded> loaded = Load(*version);
    if (loaded.ok()) {
      Hold(*std::move(loaded), /*as_active=*/true);
      break;
    }
    if (!absl::IsDataLoss(loaded.status())) return loaded.status();
    warnings.push_back(absl::StrCat(loaded.status().message(), "; `whatsit train` replaces it"));
    ASSIGN_OR_RETURN(const ModelEntry entry, models_->Get(*version));
    version.reset();
    if (entry.record.has_parent_version()) version = entry.record.parent_version();
  }
  const std::lock_guard lock(mutex_);
  warnings_ = std::move(warnings);
  return absl::OkStatus();
}

absl::StatusOr<Snapshot> Registry::Active() const {
  const std::lock_guard lock(mutex_);
  if (active_.model != nullptr) return Snapshot{active_.version, active_.model, names_};
  if (!warnings_.empty()) return absl::FailedPreconditionError(warnings_.front());
  return absl::FailedPreconditionError(
      "no model is active yet; teach objects with `whatsit add`, then run `whatsit train`");
}

absl::StatusOr<Snapshot> Registry::Get(int version) {
  if (std::optional<Snapshot> found = FindLoaded(version)) return *std::move(found);
  const std::lock_guard lock(change_mutex_);
  // Another request may have loaded it while this one waited.
  if (std::optional<Snapshot> found = FindLoaded(version)) return *std::move(found);
  ASSIGN_OR_RETURN(Loaded loaded, Load(version));
  Hold(std::move(loaded), /*as_active=*/false);
  return FindLoaded(version).value();
}

absl::StatusOr<v1::Model> Registry::Publish(const ModelEntry& entry,
                                            std::shared_ptr<const Model> model) {
  // First, so that no request meets an object without a name.
  RETURN_IF_ERROR(RefreshNames());
  const std::vector<Chunk> chunks = model->ToChunks();
  const std::lock_guard lock(change_mutex_);
  ASSIGN_OR_RETURN(v1::Model record, models_->Add(entry, chunks));
  Hold({record.version(), std::move(model)}, record.active());
  return record;
}

absl::Status Registry::Activate(int version) {
  ASSIGN_OR_RETURN(Snapshot snapshot, Get(version));
  const std::lock_guard lock(change_mutex_);
  RETURN_IF_ERROR(models_->Activate(version));
  Hold({version, std::move(snapshot.model)}, /*as_active=*/true);
  return absl::OkStatus();
}

absl::Status Registry::RefreshNames() {
  const std::lock_guard in_order(names_mutex_);
  ASSIGN_OR_RETURN(ObjectNames current, objects_->Names());
  auto names = std::make_shared<const ObjectNames>(std::move(current));
  const std::lock_guard lock(mutex_);
  names_.swap(names);
  return absl::OkStatus();
}

std::vector<std::string> Registry::Warnings() const {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

std::optional<Snapshot> Registry::FindLoaded(int version) {
  const std::lock_guard lock(mutex_);
  if (active_.model != nullptr && active_.version == version) {
    return Snapshot{version, active_.model, names_};
  }
  const auto found = std::ranges::find(inactive_, version, &Loaded::version);
  if (found == inactive_.end()) return std::nullopt;
  inactive_.splice(inactive_.begin(), inactive_, found);
  return Snapshot{version, found->model, names_};
}

absl::StatusOr<Registry::Loaded> Registry::Load(int version) const {
  ASSIGN_OR_RETURN(const std::vector<Chunk> chunks, models_->ReadChunks(version));
  absl::StatusOr<std::shared_ptr<const Model>> model = load_(chunks);
  if (!model.ok()) {
    return WithContext(model.status(), absl::StrCat("model ", version, " was refused"));
  }
  return Loaded{version, *std::move(model)};
}

void Registry::Hold(Loaded loaded, bool as_active) {
  Loaded released;  // Before the lock, so that a large model is freed after it is let go.
  const std::lock_guard lock(mutex_);
  inactive_.remove_if([&](const Loaded& held) { return held.version == loaded.version; });
  if (as_active) {
    released = std::exchange(active_, std::move(loaded));
    warnings_.clear();
    return;
  }
  inactive_.push_front(std::move(loaded));
  if (inactive_.size() > kMaxInactiveModels) {
    released = std::move(inactive_.back());
    inactive_.pop_back();
  }
}

}  // namespace whatsit::server
