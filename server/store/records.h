#pragma once

#include <string>

#include "absl/strings/str_format.h"
#include "core/model/chunk.h"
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

// Stores content under its checksum, once. Storing it again mends a copy that has been damaged.
inline absl::Status PutContent(SqlTransaction& sql, const char* table, const Chunk& content) {
  return sql.Execute(absl::StrFormat("INSERT INTO %1$s VALUES ($1, $2) ON CONFLICT (checksum) DO "
                                     "UPDATE SET bytes = $2 WHERE %1$s.bytes <> $2",
                                     table),
                     {content.checksum, SqlBytes{content.bytes}});
}

}  // namespace whatsit::server
