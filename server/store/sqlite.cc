#include "server/store/sqlite.h"

#include <sqlite3.h>

#include <condition_variable>
#include <list>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "server/store/folder_lock.h"

namespace whatsit::server {
namespace {

// How long to wait for a lock that an outside tool, such as the sqlite3 shell, holds.
constexpr int kBusyTimeoutMilliseconds = 10'000;

// So that a long read, such as a model's, holds up no other.
constexpr int kMaxReaders = 8;

struct Release {
  void operator()(sqlite3* handle) const { sqlite3_close(handle); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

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

// One connection, which runs one transaction at a time.
class Connection final : public SqlTransaction {
 public:
  absl::Status Open(const std::filesystem::path& file, const char* pragmas) {
    sqlite3* handle = nullptr;
    const int code =
        sqlite3_open_v2(file.c_str(), &handle,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(handle);
    if (code != SQLITE_OK) return Failure();
    sqlite3_busy_timeout(handle, kBusyTimeoutMilliseconds);
    return RunScript(pragmas);
  }

  absl::Status RunScript(const char* script) {
    const std::lock_guard lock(mutex_);
    const int code = sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr);
    return code == SQLITE_OK ? absl::OkStatus() : Failure();
  }

  absl::Status Transact(const std::string& begin, SqlDatabase::Body body) {
    const std::lock_guard lock(mutex_);
    const absl::Cleanup roll_back_unless_committed = [this] {
      if (sqlite3_get_autocommit(handle_.get()) == 0) Execute("ROLLBACK", {}).IgnoreError();
    };
    RETURN_IF_ERROR(Execute(begin, {}));
    RETURN_IF_ERROR(body(*this));
    return Execute("COMMIT", {});
  }

  absl::StatusOr<SqlRows> Query(const std::string& text,
                                std::initializer_list<SqlParameter> parameters) override {
    ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(text));
    const absl::Cleanup reset = [statement] {
      sqlite3_reset(statement);
      sqlite3_clear_bindings(statement);
    };
    for (int number = 1; const SqlParameter& parameter : parameters) {
      // To SQLite "$2" is a name, and its index depends on where it first appears.
      const int index =
          sqlite3_bind_parameter_index(statement, absl::StrCat("$", number++).c_str());
      if (Bind(statement, index, parameter) != SQLITE_OK) return Failure();
    }
    SqlRows rows;
    int code = SQLITE_OK;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) rows.push_back(CurrentRow(statement));
    if (code != SQLITE_DONE) return Failure();
    return rows;
  }

 private:
  absl::StatusOr<sqlite3_stmt*> Prepare(const std::string& text) {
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

  absl::Status Failure() const {
    const std::string cause = sqlite3_errmsg(handle_.get());
    switch (sqlite3_errcode(handle_.get())) {
      case SQLITE_FULL:
        return absl::ResourceExhaustedError("the server's disk is full; free some and try again");
      case SQLITE_CORRUPT:
      case SQLITE_NOTADB:
        return absl::DataLossError(absl::StrCat("the database is damaged (", cause, ")"));
      default:
        return absl::InternalError(absl::StrCat("the database failed (", cause, ")"));
    }
  }

  std::mutex mutex_;
  std::unique_ptr<sqlite3, Release> handle_;
  std::unordered_map<std::string, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

// One connection makes every write and checkpoint, and others the reads.
class SqliteDatabase final : public SqlDatabase {
 public:
  explicit SqliteDatabase(FolderLock lock) : lock_(std::move(lock)) {}

  absl::Status Open(const std::filesystem::path& file) {
    // In WAL mode, anything less than FULL may lose committed changes when the power fails. Without
    // a limit, the log would keep the size of the largest model ever written. The cache holds the
    // pages of the index of checksums, which an upload visits at random.
    RETURN_IF_ERROR(
        writer_.Open(file,
                     "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
                     "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                     "PRAGMA journal_size_limit = 8388608; PRAGMA cache_size = -16384"));
    for (Connection& reader : idle_readers_) {
      RETURN_IF_ERROR(reader.Open(file, "PRAGMA query_only = ON"));
    }
    return absl::OkStatus();
  }

  absl::Status Read(Body body) override {
    std::list<Connection> taken;
    MoveReader(idle_readers_, taken);
    const absl::Cleanup give_back = [&] { MoveReader(taken, idle_readers_); };
    return taken.front().Transact("BEGIN", body);
  }

  absl::Status Write(Body body) override { return writer_.Transact("BEGIN IMMEDIATE", body); }

  absl::Status Shrink() override {
    return writer_.RunScript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint");
  }

 private:
  void MoveReader(std::list<Connection>& from, std::list<Connection>& to) {
    std::unique_lock lock(readers_mutex_);
    reader_moved_.wait(lock, [&] { return !from.empty(); });
    to.splice(to.begin(), from, from.begin());
    reader_moved_.notify_one();
  }

  // They close in reverse, so the last checkpoint too is the writer's, and is made under the lock.
  FolderLock lock_;
  Connection writer_;
  std::list<Connection> idle_readers_ = std::list<Connection>(kMaxReaders);
  std::condition_variable reader_moved_;
  std::mutex readers_mutex_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenSqlite(const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Acquire(folder));
  auto database = std::make_unique<SqliteDatabase>(std::move(lock));
  // Absolute, because SQLite may take a path that starts with "file:" for a URI.
  RETURN_IF_ERROR(database->Open(std::filesystem::absolute(folder) / "whatsit.db"));
  return database;
}

}  // namespace whatsit::server
