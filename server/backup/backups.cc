#include "server/backup/backups.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "server/admission/busy.h"
#include "server/backup/checker.h"
#include "server/backup/dump.h"
#include "server/backup/replace.h"
#include "server/backup/spool.h"

namespace whatsit::server {
namespace {

// A backup that a restore would refuse must fail now, while the database can still be mended.
absl::Status AsDamage(const absl::Status& fault) {
  if (fault.ok()) return fault;
  return absl::DataLossError(absl::StrCat("the database is damaged, so ", fault.message(),
                                          "; delete what is named, and back up again"));
}

absl::Status ReplaceFrom(Spool& spool, bool overwrite, SqlDatabase& database,
                         BackupSummary& summary) {
  return database.Write([&](SqlTransaction& sql) -> absl::Status {
    if (!overwrite) RETURN_IF_ERROR(RequireNoData(sql));
    const auto warnings = ReplaceTables(sql, [&] { return spool.Replay(); });
    RETURN_IF_ERROR(spool.status());
    RETURN_IF_ERROR(warnings.status());
    summary.warnings.insert(summary.warnings.end(), warnings->begin(), warnings->end());
    return absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<BackupSummary> Backups::Write(ByteSink write) {
  const int running = ++backup_count_;
  const absl::Cleanup leave = [this] { --backup_count_; };
  if (running > kMaxBackups) {
    return BusyError("other backups are running; try again when they end");
  }
  BackupChecker checker;
  BackupWriter writer(write);
  const auto add = [&](const backup::Record& record) -> absl::Status {
    RETURN_IF_ERROR(AsDamage(checker.Add(record)));
    return writer.Add(record);
  };
  RETURN_IF_ERROR(database_->Read([&](SqlTransaction& sql) { return DumpTables(sql, add); }));
  absl::StatusOr<BackupSummary> summary = checker.Finish();
  RETURN_IF_ERROR(AsDamage(summary.status()));
  RETURN_IF_ERROR(writer.Finish());
  return summary;
}

absl::StatusOr<BackupSummary> Backups::Restore(ByteSource read, bool overwrite) {
  if (restoring_.exchange(true)) return absl::AbortedError("another restore is running");
  const absl::Cleanup leave = [this] { restoring_ = false; };
  if (!overwrite) RETURN_IF_ERROR(database_->Read(RequireNoData));
  ASSIGN_OR_RETURN(BackupSummary summary, ReceiveAndReplace(read, overwrite));
  // The restore stands even if the space of the old data cannot be given back now.
  database_->Shrink().IgnoreError();
  summary.active_version = registry_->ActiveVersion();
  for (std::string& warning : registry_->Warnings()) summary.warnings.push_back(std::move(warning));
  return summary;
}

// The upload goes to disk first, so that a slow or faulty one holds up no write and no training.
absl::StatusOr<BackupSummary> Backups::ReceiveAndReplace(ByteSource read, bool overwrite) {
  ASSIGN_OR_RETURN(Spool spool, Spool::Create(spool_folder_));
  absl::StatusOr<BackupSummary> summary =
      CheckBackup([&] { return spool.Keep(read()); },
                  [&](const Chunk& header) { return registry_->loader().CheckFormat(header); });
  RETURN_IF_ERROR(spool.Rewind());
  RETURN_IF_ERROR(summary.status());
  RETURN_IF_ERROR(trainer_->Interrupt([&] {
    return registry_->Reload([&] { return ReplaceFrom(spool, overwrite, *database_, *summary); });
  }));
  return summary;
}

}  // namespace whatsit::server
