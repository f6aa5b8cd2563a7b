#pragma once

#include <span>

#include "server/store/sql.h"

namespace whatsit::server {

// Script N takes a database from version N to N + 1.
std::span<const char* const> Migrations();

// Brings an empty or older database to the schema of the last script, in one transaction.
// FailedPrecondition, with nothing changed, if a later release has written it.
absl::Status Migrate(SqlDatabase& database, std::span<const char* const> scripts = Migrations());

}  // namespace whatsit::server
