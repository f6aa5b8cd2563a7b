#pragma once

#include "core/model/archive.h"
#include "server/store/sql.h"

// The objects of imported models, which can be renamed, moved and deleted as taught ones can.

namespace whatsit::server {

// Matches each object of an imported version with a stored one by its id, or else by its name, or
// else stores it without views. One that has been deleted here stays so; FailedPrecondition if all
// have been.
absl::Status AdoptObjects(SqlTransaction& sql, int version, const ObjectNames& names);

// Removes the objects that have no views, and whose imported models are gone.
absl::Status DropOrphanedObjects(SqlTransaction& sql);

}  // namespace whatsit::server
