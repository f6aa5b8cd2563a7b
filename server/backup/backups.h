#pragma once

#include <atomic>
#include <filesystem>
#include <utility>

#include "server/backup/backup.h"
#include "server/training/trainer.h"

namespace whatsit::server {

// Backs up and restores the database of a running server. Safe to share between threads.
class Backups {
 public:
  // Each holds one of the database's few readers for as long as its caller takes.
  static constexpr int kMaxBackups = 2;

  // What the pointers point to outlives this. A restore keeps its upload in `spool_folder`, in a
  // file without a name, so that a crash leaves nothing behind.
  Backups(SqlDatabase* database, Registry* registry, Trainer* trainer,
          std::filesystem::path spool_folder)
      : database_(database),
        registry_(registry),
        trainer_(trainer),
        spool_folder_(std::move(spool_folder)) {}

  // Writes the database as it was at one moment. However slow `write` is, no other call waits.
  // ResourceExhausted if kMaxBackups are running; DataLoss if the result could not be restored.
  absl::StatusOr<BackupSummary> Write(ByteSink write);

  // Reads and checks the whole backup, and only then cancels the trainings, replaces everything in
  // one durable transaction and serves the backup's active model. New versions are numbered above
  // those of both. Fails as CheckBackup; with FailedPrecondition, before it reads, if there are
  // objects or models and not `overwrite`; and with Aborted if another restore is running.
  absl::StatusOr<BackupSummary> Restore(ByteSource read, bool overwrite);

 private:
  absl::StatusOr<BackupSummary> ReceiveAndReplace(ByteSource read, bool overwrite);

  SqlDatabase* database_;
  Registry* registry_;
  Trainer* trainer_;
  const std::filesystem::path spool_folder_;
  std::atomic<int> backup_count_ = 0;
  std::atomic<bool> restoring_ = false;
};

}  // namespace whatsit::server
