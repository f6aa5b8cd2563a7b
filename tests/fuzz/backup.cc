// An input is tried as a backup file, and as a list of records. Those are sealed here, because no
// mutation would get past the checksums.

#include "server/backup/backup.h"

#include <google/protobuf/text_format.h>
#include <google/protobuf/unknown_field_set.h>

#include <memory>
#include <utility>

#include "server/backup/backup_file.h"
#include "server/backup/replace.h"
#include "server/store/schema.h"
#include "server/store/sqlite.h"
#include "tests/fuzz/target.h"
#include "tests/support/programs.h"

namespace whatsit::fuzz {
namespace {

// A Record has one field, so each field of `fields` is one.
std::string Seal(std::string_view fields) {
  std::string file;
  const auto append = [&](std::string_view piece) {
    file += piece;
    return absl::OkStatus();
  };
  server::BackupWriter writer(append);
  google::protobuf::UnknownFieldSet all;
  all.ParseFromArray(fields.data(), static_cast<int>(fields.size()));
  for (int i = 0; i < all.field_count(); ++i) {
    google::protobuf::UnknownFieldSet one;
    one.AddField(all.field(i));
    std::string bytes;
    one.SerializeToString(&bytes);
    if (backup::Record record; record.ParseFromString(bytes)) writer.Add(record).IgnoreError();
  }
  writer.Finish().IgnoreError();
  return file;
}

server::SqlDatabase& Database() {
  static const TemporaryFolder kFolder;
  static const std::unique_ptr<server::SqlDatabase> kDatabase = [] {
    std::unique_ptr<server::SqlDatabase> database = server::OpenSqlite(kFolder.path()).value();
    Require(server::Migrate(*database).ok(), "an empty database gets its tables");
    return database;
  }();
  return *kDatabase;
}

// Whether the file passes the check. The restore is then rolled back.
bool CheckAndRestore(std::string_view file) {
  std::string_view unread = file;
  const auto read = [&] { return std::exchange(unread, {}); };
  if (!server::CheckBackup(read).ok()) return false;
  unread = file;
  const absl::Status status = Database().Write([&](server::SqlTransaction& sql) {
    const absl::Status replaced = server::ReplaceTables(sql, read).status();
    return replaced.ok() ? absl::CancelledError() : replaced;
  });
  Require(absl::IsCancelled(status), "a backup that passes the check can be restored");
  return true;
}

}  // namespace

std::vector<std::string> Seeds() {
  std::string fields;
  for (const char* text : {
           R"(object {number: 1 id: "a" instance: "mug" category: "cup" views_revision: 1})",
           R"(object {number: 2 id: "b" instance: "pot" aliases: "c"})",
           R"(deleted_object_id: "d")",
           R"(image {number: 1 checksum: "e" data: "f"})",
           R"(image {number: 2 checksum: "g" data: "h"})",
           R"(view {number: 1 id: "i" object: 1 image: 1 depth: 2 mask: 2 region_key: "j"})",
           R"(view {number: 2 id: "k" object: 1 image: 1 region_key: "l" edition: 1})",
           R"(model {version: 1 record: "\x08\x01" chunks: 1 labels: "old" imported_objects: 2})",
           R"(model {version: 2 record: "\x08\x02" chunks: [1, 2] labels: "new" data_revision: 1})",
           R"(state {data_revision: 1 last_version: 2 active_version: 1 pinned: true})",
           R"(chunk {number: 1 checksum: "m" data: "n"})",
           R"(chunk {number: 2 checksum: "o" data: "p"})",
       }) {
    backup::Record record;
    Require(google::protobuf::TextFormat::ParseFromString(text, &record), "the seed is a record");
    fields += record.SerializeAsString();
  }
  Require(CheckAndRestore(Seal(fields)), "the seed is a sound backup");
  return {fields, Seal(fields)};
}

void Try(std::string_view input) {
  const google::protobuf::LogSilencer quiet;
  CheckAndRestore(input);
  CheckAndRestore(Seal(input));
}

}  // namespace whatsit::fuzz
