#pragma once

#include <string>

#include "server/backup/backup.h"
#include "server/backup/record.pb.h"

// The bytes of a backup:
//
//   "whatsit backup\n"
//   the format's version     4 bytes, little-endian
//   for each record, and for an empty one that ends the file:
//     its size               4 bytes, little-endian
//     the record             record.proto
//     its seal               64 bytes: Checksum(the seal before + Checksum(the record))
//
// The magic line and the version stand for the seal before the first record. As each seal covers
// the one before, no record can be lost, repeated or moved. One record is in memory at a time.

namespace whatsit::server {

using RecordSink = absl::FunctionRef<absl::Status(const backup::Record&)>;

class BackupWriter {
 public:
  // What `write` refers to outlives the writer.
  explicit BackupWriter(ByteSink write);

  // `record` is not empty.
  absl::Status Add(const backup::Record& record);
  absl::Status Finish();

 private:
  void Append(const std::string& record);
  absl::Status Flush();

  ByteSink write_;
  std::string pending_;
  std::string seal_;
};

// Hands each record to `take` once its seal has been checked, and stops at the first failure. Fails
// as CheckBackup, but does not look at what the records say.
absl::Status ReadRecords(ByteSource read, RecordSink take);

}  // namespace whatsit::server
