#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/model/archive.h"
#include "server/registry/refusals.h"

namespace whatsit::server {

// One version in memory. It stays valid and unchanged whatever the registry does meanwhile.
struct Snapshot {
  int version = 0;
  // With the objects that have since been deleted.
  std::shared_ptr<const Model> stored;
  // Without them, and null if that leaves none. The two share nearly all of their memory.
  std::shared_ptr<const Model> model;
  // The current names of at least the objects of `model`.
  std::shared_ptr<const ObjectNames> names;
};

// What the database holds, as far as a request needs it.
struct Catalogue {
  std::shared_ptr<const ObjectNames> names = std::make_shared<const ObjectNames>();
  std::set<int> versions;
  std::map<std::string, int> version_of_label;
};

// The models that are in memory: the active one, and the few others that were asked for last. It is
// a value that is cheap to copy, so that a change can be prepared aside and then swapped in.
class LoadedModels {
 public:
  // Room for a stable version, a canary and the start of the next training.
  static constexpr int kMaxInactive = 3;

  const Catalogue& catalogue() const { return *catalogue_; }
  const std::optional<Snapshot>& active() const { return active_; }
  const Refusals& refusals() const { return refusals_; }
  Refusals& refusals() { return refusals_; }

  // Counts as a use.
  std::optional<Snapshot> Find(int version);

  // Takes the new names, and forgets the versions and objects that are gone.
  void Update(Catalogue catalogue);

  // Keeps a version of the catalogue, and lets go of the one that is then too many.
  Snapshot Hold(int version, std::shared_ptr<const Model> stored);

  // `version` is held. Lets go of the one that was active.
  void Activate(int version);

 private:
  void Rename(Snapshot& snapshot) const;

  std::shared_ptr<const Catalogue> catalogue_ = std::make_shared<Catalogue>();
  std::optional<Snapshot> active_;
  std::list<Snapshot> inactive_;  // Most recently used first.
  Refusals refusals_;
};

}  // namespace whatsit::server
