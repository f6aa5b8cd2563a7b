#include "server/store/imported_objects.h"

#include <map>

#include "core/base/status.h"
#include "server/store/records.h"

namespace whatsit::server {
namespace {

// Returns the stored object's number.
absl::StatusOr<int64_t> Adopt(SqlTransaction& sql, const std::string& id, const ObjectName& name) {
  ASSIGN_OR_RETURN(const SqlRows known, sql.Query("SELECT number FROM objects WHERE id = $1 UNION "
                                                  "SELECT object FROM aliases WHERE id = $1",
                                                  {id}));
  if (!known.empty()) return known[0][0].integer;
  ASSIGN_OR_RETURN(const SqlRows namesake,
                   sql.Query("INSERT INTO aliases SELECT $1, number FROM objects "
                             "WHERE instance = $2 RETURNING object",
                             {id, name.instance}));
  return namesake.empty() ? InsertObject(sql, id, name) : namesake[0][0].integer;
}

}  // namespace

absl::Status AdoptObjects(SqlTransaction& sql, int version, const ObjectNames& names) {
  bool adopted_any = false;
  for (const auto& [id, name] : std::map(names.begin(), names.end())) {
    ASSIGN_OR_RETURN(const SqlRows deleted,
                     sql.Query("SELECT 1 FROM deleted_objects WHERE id = $1", {id}));
    if (!deleted.empty()) continue;
    ASSIGN_OR_RETURN(const int64_t object, Adopt(sql, id, name));
    RETURN_IF_ERROR(sql.Execute(
        "INSERT INTO imported_objects VALUES ($1, $2) ON CONFLICT DO NOTHING", {version, object}));
    adopted_any = true;
  }
  if (adopted_any) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "every object of this model has been deleted here, and a deleted object never comes back");
}

absl::Status DropOrphanedObjects(SqlTransaction& sql) {
  return sql.Execute(
      "DELETE FROM objects WHERE view_count = 0 AND NOT EXISTS "
      "(SELECT 1 FROM imported_objects WHERE object = number)",
      {});
}

}  // namespace whatsit::server
