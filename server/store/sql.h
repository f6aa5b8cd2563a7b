#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

// The one seam between the stores and a database engine. Statements keep to the SQL that SQLite and
// PostgreSQL have in common, and name their parameters $1, $2 and so on.

namespace whatsit::server {

// Marks a parameter as binary, as opposed to text.
struct SqlBytes {
  std::string_view bytes;
};

using SqlParameter = std::variant<int64_t, std::string_view, SqlBytes>;

// One value of a result. The part that its column's type does not use is zero or empty, as both are
// for NULL.
struct SqlValue {
  int64_t integer = 0;
  std::string bytes;
};

using SqlRow = std::vector<SqlValue>;
using SqlRows = std::vector<SqlRow>;

class SqlTransaction {
 public:
  virtual ~SqlTransaction() = default;

  // Runs one statement, which the engine may keep prepared, and returns all of its rows.
  virtual absl::StatusOr<SqlRows> Query(const std::string& statement,
                                        std::initializer_list<SqlParameter> parameters) = 0;

  // The same, for a statement that has no rows to return.
  absl::Status Execute(const std::string& statement,
                       std::initializer_list<SqlParameter> parameters) {
    return Query(statement, parameters).status();
  }
};

// Safe to share between threads. A body must not start another transaction.
class SqlDatabase {
 public:
  using Body = absl::FunctionRef<absl::Status(SqlTransaction&)>;

  virtual ~SqlDatabase() = default;

  // Runs `body` on one consistent state of the database, without waiting for writers.
  virtual absl::Status Read(Body body) = 0;

  // Runs `body` as the only writer. OK means that all its changes are durable; if it fails or
  // throws, none is made.
  virtual absl::Status Write(Body body) = 0;

  // Gives the space of deleted rows back to the file system. Otherwise later writes reuse it.
  virtual absl::Status Shrink() = 0;

  // Reads with a single statement.
  absl::StatusOr<SqlRows> Query(const std::string& statement,
                                std::initializer_list<SqlParameter> parameters) {
    absl::StatusOr<SqlRows> rows;
    absl::Status status = Read([&](SqlTransaction& transaction) {
      rows = transaction.Query(statement, parameters);
      return rows.status();
    });
    if (!status.ok()) return status;
    return rows;
  }
};

}  // namespace whatsit::server
