#include "server/store/sqlite_connection.h"

#include <sqlite3.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace whatsit::server {
namespace {

// How long to wait for a lock that an outside tool, such as the sqlite3 shell, holds.
constexpr int kBusyTimeoutMilliseconds = 10'000;

int Bind(sqlite3_stmt* statement, int index, const SqlParameter& parameter) {
  // SQLite takes a null pointer, which an empty view may hold, for NULL.
  const auto data = [](std::string_view view) { return view.empty() ? "" : view.data(); };
  if (const auto* text = std::get_if<std::string_view>(&parameter)) {
    return sqlite3_bind_text64(statement, index, data(*text), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<SqlBytes>(&parameter)) {
    return sqlite3_bind_blob64(statement, index, data(blob->bytes), blob->bytes.size(),
                               SQLITE_STATIC);
  }
  return sqlite3_bind_int64(statement, index, std::get<int64_t>(parameter));
}

SqlRow CurrentRow(sqlite3_stmt* statement) {
  SqlRow row(sqlite3_column_count(statement));
  for (int column = 0; column < std::ssize(row); ++column) {
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      row[column].integer = sqlite3_column_int64(statement, column);
    } else if (const void* bytes = sqlite3_column_blob(statement, column)) {
      row[column].bytes.assign(static_cast<const char*>(bytes),
                               sqlite3_column_bytes(statement, column));
    }
  }
  return row;
}

absl::Status FailureOf(int code, const char* cause) {
  switch (code & 0xFF) {
    case SQLITE_FULL:
      return absl::ResourceExhaustedError("the server's disk is full; free some and try again");
    case SQLITE_IOERR:
      return absl::InternalError(
          "the server cannot read or write its disk; check that it is sound and has room, and try "
          "again");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return absl::DataLossError(absl::StrCat("the database is damaged (", cause, ")"));
    default:
      return absl::InternalError(absl::StrCat("the database failed (", cause, ")"));
  }
}

}  // namespace

void SqliteConnection::Release::operator()(sqlite3* handle) const { sqlite3_close(handle); }

void SqliteConnection::Release::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

absl::Status SqliteConnection::Open(const std::filesystem::path& file, const char* pragmas) {
  sqlite3* handle = nullptr;
  const int code =
      sqlite3_open_v2(file.c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  if (code != SQLITE_OK) return Failure();
  sqlite3_busy_timeout(handle, kBusyTimeoutMilliseconds);
  return RunScript(pragmas);
}

absl::Status SqliteConnection::RunScript(const char* script) {
  const int code = sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr);
  return code == SQLITE_OK ? absl::OkStatus() : Failure();
}

absl::Status SqliteConnection::Transact(const std::string& begin, SqlDatabase::Body body) {
  const absl::Cleanup roll_back_unless_committed = [this] {
    if (sqlite3_get_autocommit(handle_.get()) == 0) Execute("ROLLBACK", {}).IgnoreError();
  };
  RETURN_IF_ERROR(Execute(begin, {}));
  RETURN_IF_ERROR(body(*this));
  return Execute("COMMIT", {});
}

absl::StatusOr<SqlRows> SqliteConnection::Query(const std::string& text,
                                                std::initializer_list<SqlParameter> parameters) {
  ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(text));
  const absl::Cleanup reset = [statement] {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  };
  for (int number = 1; const SqlParameter& parameter : parameters) {
    // To SQLite "$2" is a name, and its index depends on where it first appears.
    const int index = sqlite3_bind_parameter_index(statement, absl::StrCat("$", number++).c_str());
    if (Bind(statement, index, parameter) != SQLITE_OK) return Failure();
  }
  SqlRows rows;
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) rows.push_back(CurrentRow(statement));
  if (code != SQLITE_DONE) return Failure();
  return rows;
}

bool SqliteConnection::has_written() const { return sqlite3_total_changes64(handle_.get()) > 0; }

absl::Status SqliteConnection::SyncLog() {
  sqlite3_file* log = nullptr;
  sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_JOURNAL_POINTER,
                       static_cast<void*>(&log));
  if (log == nullptr || log->pMethods == nullptr) return absl::OkStatus();
  const int code = log->pMethods->xSync(log, SQLITE_SYNC_NORMAL);
  return code == SQLITE_OK ? absl::OkStatus() : FailureOf(code, sqlite3_errstr(code));
}

void SqliteConnection::EmptyLog() {
  sqlite3_busy_timeout(handle_.get(), 0);
  sqlite3_wal_checkpoint_v2(handle_.get(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(handle_.get(), kBusyTimeoutMilliseconds);
}

void SqliteConnection::LeaveLogOnClose(bool leave) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, leave ? 1 : 0, nullptr);
}

absl::StatusOr<sqlite3_stmt*> SqliteConnection::Prepare(const std::string& text) {
  auto& prepared = statements_[text];
  if (prepared == nullptr) {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(handle_.get(), text.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
      return Failure();
    }
    prepared.reset(statement);
  }
  return prepared.get();
}

absl::Status SqliteConnection::Failure() const {
  return FailureOf(sqlite3_errcode(handle_.get()), sqlite3_errmsg(handle_.get()));
}

}  // namespace whatsit::server
