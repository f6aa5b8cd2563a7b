#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <unordered_map>

#include "server/store/sql.h"

struct sqlite3;
struct sqlite3_stmt;

namespace whatsit::server {

// One connection, for one thread at a time. Failures are ResourceExhausted if the disk is full,
// DataLoss if the database is damaged, and otherwise Internal.
class SqliteConnection final : public SqlTransaction {
 public:
  absl::Status Open(const std::filesystem::path& file, const char* pragmas);

  // Outside a transaction.
  absl::Status RunScript(const char* script);
  absl::Status Transact(const std::string& begin, SqlDatabase::Body body);

  absl::StatusOr<SqlRows> Query(const std::string& text,
                                std::initializer_list<SqlParameter> parameters) override;

  // Whether it has ever changed a row.
  bool has_written() const;

  // Makes the write-ahead log durable, if there is one.
  absl::Status SyncLog();
  // Moves the log into the database and empties it, as far as readers allow without a wait.
  void EmptyLog();
  // By default, the last connection to close moves the log into the database.
  void LeaveLogOnClose(bool leave);

 private:
  struct Release {
    void operator()(sqlite3* handle) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  absl::StatusOr<sqlite3_stmt*> Prepare(const std::string& text);
  absl::Status Failure() const;

  std::unique_ptr<sqlite3, Release> handle_;
  std::unordered_map<std::string, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

}  // namespace whatsit::server
