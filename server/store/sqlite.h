#pragma once

#include <filesystem>
#include <memory>

#include "server/store/sql.h"

namespace whatsit::server {

// Opens the SQLite database in `folder`, making both if need be, and holds the folder until the
// result is destroyed or the process ends. FailedPrecondition if another server holds it.
// Until a write has changed something, the database and its log keep their bytes.
absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenSqlite(const std::filesystem::path& folder);

}  // namespace whatsit::server
