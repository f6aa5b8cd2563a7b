#include "server/backup/backup.h"

#include <set>

#include "core/base/status.h"
#include "server/backup/backup_file.h"
#include "server/backup/checker.h"

namespace whatsit::server {

absl::StatusOr<BackupSummary> CheckBackup(
    ByteSource read, const std::function<absl::Status(const Chunk&)>& check_format) {
  BackupChecker checker;
  std::set<int32_t> first_chunks;
  const auto check = [&](const backup::Record& record) -> absl::Status {
    RETURN_IF_ERROR(checker.Add(record));
    if (!record.model().chunks().empty()) first_chunks.insert(record.model().chunks(0));
    if (!check_format || !record.has_chunk() || !first_chunks.contains(record.chunk().number())) {
      return absl::OkStatus();
    }
    return WithContext(check_format({record.chunk().checksum(), record.chunk().data()}),
                       "the backup has a model that cannot be read");
  };
  RETURN_IF_ERROR(ReadRecords(read, check));
  return checker.Finish();
}

}  // namespace whatsit::server
