#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/model/chunk.h"
#include "server/store/page.h"
#include "server/store/sql.h"
#include "whatsit/v1/models.pb.h"

namespace whatsit::server {

// What is stored about a model, besides its chunks.
struct ModelEntry {
  v1::Model record;
  // The ObjectStore::Revision of the views that it learned from.
  int64_t data_revision = 0;
};

// The numbered models, and which of them is active. Safe to share between threads.
class ModelStore {
 public:
  // `database` has been migrated, and outlives the store.
  explicit ModelStore(SqlDatabase* database) : database_(database) {}

  // Stores a model under the next version, and activates it if its record says so, in one durable
  // transaction. Chunks that another version has are not written again. Returns the record with its
  // version, size and time filled in.
  absl::StatusOr<v1::Model> Add(const ModelEntry& entry, std::span<const Chunk> chunks);

  // `version` exists.
  absl::Status Activate(int version);

  absl::StatusOr<std::optional<int>> ActiveVersion() const;
  absl::StatusOr<int> Count() const;
  absl::StatusOr<Page<v1::Model>> List(const PageRange& range) const;

  // The newest model that was trained on this revision of the views with these settings.
  absl::StatusOr<std::optional<v1::Model>> Find(int64_t data_revision,
                                                const v1::TrainingSettings& settings) const;

  // Both give NotFound if there is no such version. The chunks are not verified.
  absl::StatusOr<ModelEntry> Get(int version) const;
  absl::StatusOr<std::vector<Chunk>> ReadChunks(int version) const;

 private:
  SqlDatabase* database_;
};

}  // namespace whatsit::server
