#pragma once

#include "server/store/sql.h"

namespace whatsit::server {

// Brings an empty or older database to this release's schema, in one transaction.
// FailedPrecondition, with nothing changed, if a later release has written it.
absl::Status Migrate(SqlDatabase& database);

}  // namespace whatsit::server
