#include "server/store/sqlite.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"
#include "server/store/folder_lock.h"
#include "server/store/sqlite_connection.h"

namespace whatsit::server {
namespace {

// So that a long read, such as a model's or a backup, holds up no other.
constexpr int kMaxReaders = 8;

// In WAL mode, anything less than FULL may lose committed changes when the power fails. Without a
// limit, the log would keep the size of the largest model ever written. The cache holds the pages
// of the index of checksums, which an upload visits at random.
constexpr char kWriterSettings[] =
    "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608;"
    "PRAGMA cache_size = -16384";

bool HasBytes(const std::filesystem::path& file) {
  std::error_code error;
  return std::filesystem::file_size(file, error) > 0 && !error;
}

// One connection makes every write and checkpoint, and others the reads.
class SqliteDatabase final : public SqlDatabase {
 public:
  explicit SqliteDatabase(FolderLock lock) : lock_(std::move(lock)) {}

  absl::Status Open(const std::filesystem::path& file) {
    const bool has_log = HasBytes(file.string() + "-wal");
    RETURN_IF_ERROR(writer_.Open(file, kWriterSettings));
    writer_.LeaveLogOnClose(has_log);
    ASSIGN_OR_RETURN(const SqlRows pages, writer_.Query("PRAGMA page_count", {}));
    if (pages.at(0)[0].integer == 0) {
      RETURN_IF_ERROR(writer_.RunScript("PRAGMA auto_vacuum = INCREMENTAL"));
    }
    // A server that was killed may have left a transaction that is written but not synced. It shows
    // from now on, and a repeat of its call is acknowledged without a write.
    if (has_log) RETURN_IF_ERROR(writer_.SyncLog());
    for (SqliteConnection& reader : idle_readers_) {
      RETURN_IF_ERROR(reader.Open(file, "PRAGMA query_only = ON"));
    }
    return absl::OkStatus();
  }

  absl::Status Read(Body body) override {
    std::list<SqliteConnection> taken;
    MoveReader(idle_readers_, taken);
    const absl::Cleanup give_back = [&] { MoveReader(taken, idle_readers_); };
    return taken.front().Transact("BEGIN", body);
  }

  absl::Status Write(Body body) override {
    const std::lock_guard lock(writer_mutex_);
    absl::Status status = writer_.Transact("BEGIN IMMEDIATE", body);
    // What did not fit would go on taking up the disk.
    if (absl::IsResourceExhausted(status)) writer_.EmptyLog();
    RETURN_IF_ERROR(status);
    if (writer_.has_written()) writer_.LeaveLogOnClose(false);
    // Not before a write has succeeded, so that a database that Migrate refuses stays as it is.
    if (!uses_log_) {
      RETURN_IF_ERROR(writer_.RunScript("PRAGMA journal_mode = WAL; PRAGMA page_count"));
      uses_log_ = true;
    }
    return absl::OkStatus();
  }

  absl::Status Shrink() override {
    const std::lock_guard lock(writer_mutex_);
    absl::Status status = writer_.RunScript("PRAGMA incremental_vacuum");
    writer_.EmptyLog();
    return status;
  }

 private:
  void MoveReader(std::list<SqliteConnection>& from, std::list<SqliteConnection>& to) {
    std::unique_lock lock(readers_mutex_);
    reader_moved_.wait(lock, [&] { return !from.empty(); });
    to.splice(to.begin(), from, from.begin());
    reader_moved_.notify_one();
  }

  // They close in reverse, so the last checkpoint too is the writer's, and is made under the lock.
  FolderLock lock_;
  SqliteConnection writer_;
  std::list<SqliteConnection> idle_readers_ = std::list<SqliteConnection>(kMaxReaders);
  bool uses_log_ = false;
  std::mutex writer_mutex_;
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
