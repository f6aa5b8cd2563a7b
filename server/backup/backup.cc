#include "server/backup/backup.h"

#include "core/base/status.h"
#include "server/backup/backup_file.h"
#include "server/backup/checker.h"

namespace whatsit::server {

absl::StatusOr<BackupSummary> CheckBackup(ByteSource read) {
  BackupChecker checker;
  RETURN_IF_ERROR(
      ReadRecords(read, [&](const backup::Record& record) { return checker.Add(record); }));
  return checker.Finish();
}

}  // namespace whatsit::server
