#include "server/store/records.h"

#include <ctime>

#include "absl/strings/str_format.h"
#include "core/base/status.h"

namespace whatsit::server {

absl::StatusOr<int64_t> PutContent(SqlTransaction& sql, const char* table, const Chunk& content) {
  RETURN_IF_ERROR(sql.Execute(
      absl::StrFormat("INSERT INTO %1$s VALUES ((SELECT COALESCE(MAX(number), 0) + 1 FROM %1$s), "
                      "$1, $2) ON CONFLICT (checksum) DO UPDATE SET bytes = $2 "
                      "WHERE %1$s.bytes <> $2",
                      table),
      {content.checksum, SqlBytes{content.bytes}}));
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query(absl::StrFormat("SELECT number FROM %s WHERE checksum = $1", table),
                             {content.checksum}));
  return rows.at(0)[0].integer;
}

absl::Status FreeImage(SqlTransaction& sql, int64_t number) {
  return sql.Execute(
      "DELETE FROM images WHERE number = $1 AND NOT EXISTS "
      "(SELECT 1 FROM views WHERE image = $1 OR depth = $1 OR mask = $1)",
      {number});
}

absl::StatusOr<int64_t> InsertObject(SqlTransaction& sql, const std::string& id,
                                     const ObjectName& name) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query("INSERT INTO objects VALUES ((SELECT COALESCE(MAX(number), 0) + 1 "
                             "FROM objects), $1, $2, $3, $4, 0, 0) RETURNING number",
                             {id, name.instance, name.category, std::time(nullptr)}));
  return rows.at(0)[0].integer;
}

absl::Status NoteChangedViews(SqlTransaction& sql, int64_t object, int added_count) {
  return sql.Execute(
      "UPDATE objects SET view_count = view_count + $2, "
      "views_revision = (SELECT data_revision + 1 FROM state) WHERE number = $1",
      {object, added_count});
}

absl::Status AdvanceRevision(SqlTransaction& sql) {
  return sql.Execute("UPDATE state SET data_revision = data_revision + 1", {});
}

}  // namespace whatsit::server
