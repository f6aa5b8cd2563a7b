#pragma once

#include "server/backup/backup_file.h"
#include "server/store/sql.h"

namespace whatsit::server {

// Hands all that the database holds to `take`, in the order of a backup, and stops at its first
// failure. At most one picture or chunk is in memory at a time.
absl::Status DumpTables(SqlTransaction& sql, RecordSink take);

}  // namespace whatsit::server
