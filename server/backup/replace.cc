#include "server/backup/replace.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "server/backup/backup_file.h"

namespace whatsit::server {
namespace {

// One at a time, because SQLite copies all that a statement changes to a temporary file.
absl::Status ClearContent(SqlTransaction& sql, const char* table) {
  const std::string statement = absl::StrFormat(
      "DELETE FROM %1$s WHERE number = (SELECT MAX(number) FROM %1$s) RETURNING number", table);
  while (true) {
    ASSIGN_OR_RETURN(const SqlRows deleted, sql.Query(statement, {}));
    if (deleted.empty()) return absl::OkStatus();
  }
}

absl::Status Clear(SqlTransaction& sql) {
  RETURN_IF_ERROR(sql.Execute("UPDATE state SET active_version = NULL", {}));
  for (const char* table :
       {"labels", "imported_objects", "models", "views", "aliases", "objects", "deleted_objects"}) {
    RETURN_IF_ERROR(sql.Execute(absl::StrCat("DELETE FROM ", table), {}));
  }
  RETURN_IF_ERROR(ClearContent(sql, "chunks"));
  return ClearContent(sql, "images");
}

absl::Status Put(SqlTransaction& sql, const backup::Object& object) {
  RETURN_IF_ERROR(sql.Execute("INSERT INTO objects VALUES ($1, $2, $3, $4, $5, 0, $6)",
                              {object.number(), object.id(), object.instance(), object.category(),
                               object.create_unix_seconds(), object.views_revision()}));
  for (const std::string& alias : object.aliases()) {
    RETURN_IF_ERROR(sql.Execute("INSERT INTO aliases VALUES ($1, $2)", {alias, object.number()}));
  }
  return absl::OkStatus();
}

absl::Status Put(SqlTransaction& sql, const char* table, const backup::Content& content) {
  return sql.Execute(absl::StrCat("INSERT INTO ", table, " VALUES ($1, $2, $3)"),
                     {content.number(), content.checksum(), SqlBytes{content.data()}});
}

absl::Status Put(SqlTransaction& sql, const backup::View& view) {
  RETURN_IF_ERROR(sql.Execute(
      "INSERT INTO views VALUES ($1, $2, $3, $4, NULLIF($5, 0), NULLIF($6, 0), $7, $8, $9)",
      {view.number(), view.id(), view.object(), view.image(), view.depth(), view.mask(),
       view.region_key(), SqlBytes{view.details()}, view.edition()}));
  return sql.Execute("UPDATE objects SET view_count = view_count + 1 WHERE number = $1",
                     {view.object()});
}

absl::Status Put(SqlTransaction& sql, const backup::Model& model) {
  RETURN_IF_ERROR(sql.Execute("INSERT INTO models VALUES ($1, $2, $3, $4, $5)",
                              {model.version(), model.data_revision(), model.set_aside() ? 1 : 0,
                               SqlBytes{model.record()}, absl::StrJoin(model.chunks(), ",")}));
  for (const std::string& label : model.labels()) {
    RETURN_IF_ERROR(sql.Execute("INSERT INTO labels VALUES ($1, $2)", {label, model.version()}));
  }
  for (const int32_t object : model.imported_objects()) {
    RETURN_IF_ERROR(
        sql.Execute("INSERT INTO imported_objects VALUES ($1, $2)", {model.version(), object}));
  }
  return absl::OkStatus();
}

absl::Status Put(SqlTransaction& sql, const backup::State& state) {
  return sql.Execute(
      "UPDATE state SET data_revision = $1, active_version = NULLIF($3, 0), pinned = $4, "
      "last_version = CASE WHEN last_version > $2 THEN last_version ELSE $2 END",
      {state.data_revision(), state.last_version(), state.active_version(),
       state.pinned() ? 1 : 0});
}

absl::Status Put(SqlTransaction& sql, const backup::Record& record) {
  if (record.has_object()) return Put(sql, record.object());
  if (record.has_image()) return Put(sql, "images", record.image());
  if (record.has_view()) return Put(sql, record.view());
  if (record.has_model()) return Put(sql, record.model());
  if (record.has_state()) return Put(sql, record.state());
  if (record.has_chunk()) return Put(sql, "chunks", record.chunk());
  return sql.Execute("INSERT INTO deleted_objects VALUES ($1)", {record.deleted_object_id()});
}

absl::StatusOr<std::map<int64_t, std::string>> RecordsByVersion(SqlTransaction& sql) {
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query("SELECT version, record FROM models", {}));
  std::map<int64_t, std::string> records;
  for (const SqlRow& row : rows) records[row[0].integer] = row[1].bytes;
  return records;
}

}  // namespace

absl::Status RequireNoData(SqlTransaction& sql) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query("SELECT (SELECT COUNT(*) FROM objects), (SELECT COUNT(*) FROM models)", {}));
  const SqlRow& counts = rows.at(0);
  if (counts[0].integer == 0 && counts[1].integer == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "the server has data (objects: %d, models: %d), all of which a restore replaces; back it up, "
      "then confirm with `whatsit restore --yes`",
      counts[0].integer, counts[1].integer));
}

absl::StatusOr<std::vector<std::string>> ReplaceTables(SqlTransaction& sql, ByteSource read) {
  ASSIGN_OR_RETURN(const auto before, RecordsByVersion(sql));
  RETURN_IF_ERROR(Clear(sql));
  RETURN_IF_ERROR(
      ReadRecords(read, [&](const backup::Record& record) { return Put(sql, record); }));
  ASSIGN_OR_RETURN(const auto after, RecordsByVersion(sql));
  std::vector<std::string> warnings;
  for (const auto& [version, record] : after) {
    if (!before.contains(version) || before.at(version) == record) continue;
    warnings.push_back(absl::StrFormat(
        "the backup is of another database, so version %d is now another model", version));
  }
  return warnings;
}

}  // namespace whatsit::server
