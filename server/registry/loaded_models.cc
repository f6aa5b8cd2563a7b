#include "server/registry/loaded_models.h"

#include <algorithm>
#include <utility>

namespace whatsit::server {

std::optional<Snapshot> LoadedModels::Find(int version) {
  if (active_ && active_->version == version) return active_;
  const auto found = std::ranges::find(inactive_, version, &Snapshot::version);
  if (found == inactive_.end()) return std::nullopt;
  inactive_.splice(inactive_.begin(), inactive_, found);
  return *found;
}

void LoadedModels::Update(Catalogue catalogue) {
  catalogue_ = std::make_shared<Catalogue>(std::move(catalogue));
  inactive_.remove_if(
      [this](const Snapshot& held) { return !catalogue_->versions.contains(held.version); });
  if (active_) Rename(*active_);
  for (Snapshot& held : inactive_) Rename(held);
}

Snapshot LoadedModels::Hold(int version, std::shared_ptr<const Model> stored) {
  Snapshot snapshot{.version = version, .stored = stored, .model = std::move(stored)};
  Rename(snapshot);
  refusals_.Forget(version);
  inactive_.push_front(snapshot);
  if (inactive_.size() > kMaxInactive) inactive_.pop_back();
  return snapshot;
}

void LoadedModels::Activate(int version) {
  active_ = Find(version);
  inactive_.remove_if([&](const Snapshot& held) { return held.version == version; });
}

// An object that has no name has been deleted.
void LoadedModels::Rename(Snapshot& snapshot) const {
  snapshot.names = catalogue_->names;
  if (snapshot.model == nullptr) return;
  std::set<std::string> deleted;
  for (std::string& id : snapshot.model->ObjectIds()) {
    if (!snapshot.names->contains(id)) deleted.insert(std::move(id));
  }
  if (!deleted.empty()) snapshot.model = snapshot.model->Without(deleted);
}

}  // namespace whatsit::server
