#pragma once

#include <string>

#include "core/model/archive.h"
#include "server/store/sql.h"

// What the stores have in common.

namespace whatsit::server {

// Reads a Protobuf message from a column.
template <typename Message>
absl::StatusOr<Message> ParseRecord(const SqlValue& value) {
  Message message;
  if (message.ParseFromString(value.bytes)) return message;
  return absl::DataLossError("the database is damaged (a stored record cannot be read)");
}

// Stores content in `images` or `chunks`, once, and returns its number. Storing it again mends a
// copy that has been damaged.
absl::StatusOr<int64_t> PutContent(SqlTransaction& sql, const char* table, const Chunk& content);

// Deletes the image with this number, if there is one, unless a view has it.
absl::Status FreeImage(SqlTransaction& sql, int64_t number);

// Adds an object without views, and returns its number.
absl::StatusOr<int64_t> InsertObject(SqlTransaction& sql, const std::string& id,
                                     const ObjectName& name);

// Notes that an object's views have changed. AdvanceRevision must follow in the transaction.
absl::Status NoteChangedViews(SqlTransaction& sql, int64_t object, int added_count);
absl::Status AdvanceRevision(SqlTransaction& sql);

}  // namespace whatsit::server
