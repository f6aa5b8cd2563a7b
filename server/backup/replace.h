#pragma once

#include <string>
#include <vector>

#include "server/backup/backup.h"
#include "server/store/sql.h"

namespace whatsit::server {

// FailedPrecondition if there are objects or models.
absl::Status RequireNoData(SqlTransaction& sql);

// Puts a backup that has passed CheckBackup in place of all that the database holds, but for its
// count of versions, if that is the higher. Returns what an operator should know.
absl::StatusOr<std::vector<std::string>> ReplaceTables(SqlTransaction& sql, ByteSource read);

}  // namespace whatsit::server
