#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/archive.h"
#include "server/store/page.h"
#include "server/store/sql.h"
#include "whatsit/v1/models.pb.h"

namespace whatsit::server {

// What is stored about a model, besides its chunks.
struct ModelEntry {
  v1::Model record;
  // The ObjectStore::Revision of the views that it learned from. 0 if it was imported.
  int64_t data_revision = 0;
  // It was imported, or trained not to be activated, so it waits for an operator's decision.
  bool set_aside = false;
};

// The numbered models, their labels, and which of them is active. Each change is one durable
// transaction. Safe to share between threads.
class ModelStore {
 public:
  // Pruning keeps this many of the newest versions that were set aside and as many of the others,
  // and every one that is active or has a label.
  static constexpr int kKeptVersions = 10;

  // `database` has been migrated, and outlives the store.
  explicit ModelStore(SqlDatabase* database) : database_(database) {}

  // Stores a model under the next version, activates it if its record says so and no version is
  // pinned, and prunes. `imported` are the objects of an imported model. Returns the stored record.
  // A chunk that is stored already may come without its bytes; Aborted if it is not.
  absl::StatusOr<v1::Model> Add(const ModelEntry& entry, std::span<const Chunk> chunks,
                                const ObjectNames& imported = {});

  // `version` exists.
  absl::Status Activate(int version, bool pinned);
  absl::Status SetLabel(const std::string& label, int version);

  // Both fail as the API's calls do.
  absl::Status DeleteLabel(const std::string& label);
  absl::Status Delete(int version);

  absl::StatusOr<std::optional<int>> PinnedVersion() const;

  // Newest first. Pruning keeps them few.
  absl::StatusOr<std::vector<ModelEntry>> All() const;
  // Oldest first.
  absl::StatusOr<Page<v1::Model>> List(const PageRange& range) const;

  // Both give NotFound if there is no such version. The chunks are not verified.
  absl::StatusOr<ModelEntry> Get(int version) const;
  absl::StatusOr<std::vector<Chunk>> ReadChunks(int version) const;

 private:
  SqlDatabase* database_;
};

// Refusals, each with its next step.
absl::Status NoSuchModel(int version);
absl::Status ModelIsActive(int version);
absl::Status NoSuchLabel(const std::string& label);

}  // namespace whatsit::server
