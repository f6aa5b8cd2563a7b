#include "server/store/model_store.h"

#include <ctime>
#include <ranges>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/store/chunk_lists.h"
#include "server/store/imported_objects.h"
#include "server/store/records.h"

namespace whatsit::server {
namespace {

// What ToEntry reads.
constexpr char kSelectModels[] =
    "SELECT version, record, active_version, pinned, models.data_revision, set_aside "
    "FROM models, state ";

absl::StatusOr<ModelEntry> ToEntry(SqlTransaction& sql, const SqlRow& row) {
  ModelEntry entry{.data_revision = row[4].integer, .set_aside = row[5].integer != 0};
  ASSIGN_OR_RETURN(entry.record, ParseRecord<v1::Model>(row[1]));
  entry.record.set_active(row[0].integer == row[2].integer);
  entry.record.set_pinned(entry.record.active() && row[3].integer != 0);
  ASSIGN_OR_RETURN(
      const SqlRows labels,
      sql.Query("SELECT label FROM labels WHERE version = $1 ORDER BY label", {row[0].integer}));
  for (const SqlRow& label : labels) entry.record.add_labels(label[0].bytes);
  return entry;
}

absl::StatusOr<ModelEntry> ReadEntry(SqlTransaction& sql, int version) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query(absl::StrCat(kSelectModels, "WHERE version = $1"), {version}));
  return rows.empty() ? NoSuchModel(version) : ToEntry(sql, rows[0]);
}

absl::Status Remove(SqlTransaction& sql, int64_t version) {
  ASSIGN_OR_RETURN(const SqlRows removed,
                   sql.Query("DELETE FROM models WHERE version = $1 RETURNING chunks", {version}));
  RETURN_IF_ERROR(FreeChunks(sql, removed.at(0)[0].bytes));
  return DropOrphanedObjects(sql);
}

absl::Status Prune(SqlTransaction& sql) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query("SELECT version FROM models, state WHERE version <> COALESCE(active_version, 0) "
                "AND version NOT IN (SELECT version FROM labels) "
                "AND $1 <= (SELECT COUNT(*) FROM models AS newer "
                "WHERE newer.version > models.version AND newer.set_aside = models.set_aside)",
                {ModelStore::kKeptVersions}));
  for (const SqlRow& row : rows) RETURN_IF_ERROR(Remove(sql, row[0].integer));
  return absl::OkStatus();
}

// Returns its version.
absl::StatusOr<int> Insert(SqlTransaction& sql, ModelEntry entry, std::span<const Chunk> chunks) {
  ASSIGN_OR_RETURN(const ChunkList list, PutChunks(sql, chunks));
  ASSIGN_OR_RETURN(
      const SqlRows next,
      sql.Query("UPDATE state SET last_version = last_version + 1 RETURNING last_version", {}));
  v1::Model& record = entry.record;
  record.set_version(next.at(0)[0].integer);
  record.set_size_bytes(list.size_bytes);
  record.mutable_create_time()->set_seconds(std::time(nullptr));
  RETURN_IF_ERROR(sql.Execute("INSERT INTO models VALUES ($1, $2, $3, $4, $5)",
                              {record.version(), entry.data_revision, entry.set_aside ? 1 : 0,
                               SqlBytes{record.SerializeAsString()}, list.text}));
  return record.version();
}

absl::Status CheckRemovable(const v1::Model& record) {
  if (record.active()) return ModelIsActive(record.version());
  if (record.labels().empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      R"(model %d has the label "%s"; first move that, or remove it with `whatsit models unlabel`)",
      record.version(), record.labels(0)));
}

}  // namespace

absl::Status NoSuchModel(int version) {
  return absl::NotFoundError(absl::StrFormat(
      "there is no model %d; `whatsit models list` shows the versions that exist", version));
}

absl::Status ModelIsActive(int version) {
  return absl::FailedPreconditionError(absl::StrFormat(
      "model %d is active; first choose another with `whatsit models activate`", version));
}

absl::Status NoSuchLabel(const std::string& label) {
  return absl::NotFoundError(absl::StrFormat(
      R"(no model has the label "%s"; `whatsit models list` shows versions and labels)", label));
}

absl::StatusOr<v1::Model> ModelStore::Add(const ModelEntry& entry, std::span<const Chunk> chunks,
                                          const ObjectNames& imported) {
  ModelEntry stored;
  const auto add = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const int version, Insert(sql, entry, chunks));
    if (!imported.empty()) RETURN_IF_ERROR(AdoptObjects(sql, version, imported));
    if (entry.record.active()) {
      RETURN_IF_ERROR(
          sql.Execute("UPDATE state SET active_version = $1 WHERE pinned = 0", {version}));
    }
    ASSIGN_OR_RETURN(stored, ReadEntry(sql, version));
    return Prune(sql);
  };
  RETURN_IF_ERROR(database_->Write(add));
  return stored.record;
}

absl::Status ModelStore::Activate(int version, bool pinned) {
  return database_->Write([&](SqlTransaction& sql) {
    return sql.Execute("UPDATE state SET active_version = $1, pinned = $2",
                       {version, pinned ? 1 : 0});
  });
}

absl::Status ModelStore::SetLabel(const std::string& label, int version) {
  return database_->Write([&](SqlTransaction& sql) {
    return sql.Execute(
        "INSERT INTO labels VALUES ($1, $2) ON CONFLICT (label) DO UPDATE SET version = $2",
        {label, version});
  });
}

absl::Status ModelStore::DeleteLabel(const std::string& label) {
  return database_->Write([&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRows rows,
                     sql.Query("DELETE FROM labels WHERE label = $1 RETURNING version", {label}));
    return rows.empty() ? NoSuchLabel(label) : absl::OkStatus();
  });
}

absl::Status ModelStore::Delete(int version) {
  const auto remove = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const ModelEntry entry, ReadEntry(sql, version));
    RETURN_IF_ERROR(CheckRemovable(entry.record));
    return Remove(sql, version);
  };
  RETURN_IF_ERROR(database_->Write(remove));
  // The deletion stands, and the space is reused, even if it cannot be given back now.
  database_->Shrink().IgnoreError();
  return absl::OkStatus();
}

absl::StatusOr<std::optional<int>> ModelStore::PinnedVersion() const {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   database_->Query("SELECT active_version FROM state WHERE pinned = 1", {}));
  return rows.empty() ? std::nullopt : std::optional<int>(rows[0][0].integer);
}

absl::StatusOr<std::vector<ModelEntry>> ModelStore::All() const {
  std::vector<ModelEntry> entries;
  const auto read = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRows rows,
                     sql.Query(absl::StrCat(kSelectModels, "ORDER BY version DESC"), {}));
    for (const SqlRow& row : rows) {
      ASSIGN_OR_RETURN(entries.emplace_back(), ToEntry(sql, row));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Read(read));
  return entries;
}

absl::StatusOr<Page<v1::Model>> ModelStore::List(const PageRange& range) const {
  ASSIGN_OR_RETURN(std::vector<ModelEntry> entries, All());
  Page<v1::Model> page;
  for (ModelEntry& entry : std::views::reverse(entries)) {
    if (std::ssize(page.items) == range.size) {
      page.next_after = page.items.back().version();
      break;
    }
    if (entry.record.version() > range.after) page.items.push_back(std::move(entry.record));
  }
  return page;
}

absl::StatusOr<ModelEntry> ModelStore::Get(int version) const {
  ModelEntry entry;
  const auto read = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(entry, ReadEntry(sql, version));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Read(read));
  return entry;
}

absl::StatusOr<std::vector<Chunk>> ModelStore::ReadChunks(int version) const {
  std::vector<Chunk> chunks;
  const auto read = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRows rows,
                     sql.Query("SELECT chunks FROM models WHERE version = $1", {version}));
    if (rows.empty()) return NoSuchModel(version);
    ASSIGN_OR_RETURN(chunks, GetChunks(sql, rows[0][0].bytes));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Read(read));
  return chunks;
}

}  // namespace whatsit::server
