#include "server/store/model_store.h"

#include <google/protobuf/util/message_differencer.h>

#include <ctime>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "server/store/records.h"

namespace whatsit::server {
namespace {

constexpr char kActivate[] = "UPDATE state SET active_version = $1";

// A statement whose rows ToRecord reads.
std::string SelectModels(const char* clauses) {
  return absl::StrFormat(
      "SELECT version, record, active_version, models.data_revision FROM models, state %s",
      clauses);
}

absl::StatusOr<v1::Model> ToRecord(const SqlRow& row) {
  ASSIGN_OR_RETURN(v1::Model record, ParseRecord<v1::Model>(row[1]));
  record.set_active(row[0].integer == row[2].integer);
  return record;
}

absl::Status AddChunks(SqlTransaction& sql, int version, std::span<const Chunk> chunks) {
  for (int ordinal = 0; const Chunk& chunk : chunks) {
    RETURN_IF_ERROR(PutContent(sql, "chunks", chunk));
    RETURN_IF_ERROR(sql.Execute("INSERT INTO model_chunks VALUES ($1, $2, $3)",
                                {version, ordinal++, chunk.checksum}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Model> ModelStore::Add(const ModelEntry& entry, std::span<const Chunk> chunks) {
  v1::Model record = entry.record;
  record.mutable_create_time()->set_seconds(std::time(nullptr));
  for (const Chunk& chunk : chunks) record.set_size_bytes(record.size_bytes() + chunk.bytes.size());

  const auto add = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(
        const SqlRows next,
        sql.Query("UPDATE state SET last_version = last_version + 1 RETURNING last_version", {}));
    record.set_version(next.at(0)[0].integer);
    RETURN_IF_ERROR(
        sql.Execute("INSERT INTO models VALUES ($1, $2, $3)",
                    {record.version(), entry.data_revision, SqlBytes{record.SerializeAsString()}}));
    RETURN_IF_ERROR(AddChunks(sql, record.version(), chunks));
    return record.active() ? sql.Execute(kActivate, {record.version()}) : absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Write(add));
  return record;
}

absl::Status ModelStore::Activate(int version) {
  return database_->Write([&](SqlTransaction& sql) { return sql.Execute(kActivate, {version}); });
}

absl::StatusOr<std::optional<int>> ModelStore::ActiveVersion() const {
  ASSIGN_OR_RETURN(const SqlRows rows, database_->Query("SELECT active_version FROM state", {}));
  const int version = rows.at(0)[0].integer;
  return version > 0 ? std::optional(version) : std::nullopt;
}

absl::StatusOr<int> ModelStore::Count() const {
  ASSIGN_OR_RETURN(const SqlRows rows, database_->Query("SELECT COUNT(*) FROM models", {}));
  return rows[0][0].integer;
}

absl::StatusOr<Page<v1::Model>> ModelStore::List(const PageRange& range) const {
  ASSIGN_OR_RETURN(SqlRows rows,
                   database_->Query(SelectModels("WHERE version > $1 ORDER BY version LIMIT $2"),
                                    {range.after, range.size + 1}));
  return ToPage(std::move(rows), range, ToRecord);
}

absl::StatusOr<std::optional<v1::Model>> ModelStore::Find(
    int64_t data_revision, const v1::TrainingSettings& settings) const {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      database_->Query(SelectModels("WHERE models.data_revision = $1 ORDER BY version DESC"),
                       {data_revision}));
  for (const SqlRow& row : rows) {
    ASSIGN_OR_RETURN(v1::Model record, ToRecord(row));
    if (google::protobuf::util::MessageDifferencer::Equals(record.settings(), settings)) {
      return record;
    }
  }
  return std::nullopt;
}

absl::StatusOr<ModelEntry> ModelStore::Get(int version) const {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   database_->Query(SelectModels("WHERE version = $1"), {version}));
  if (rows.empty()) {
    return absl::NotFoundError(absl::StrFormat(
        "there is no model %d; `whatsit models list` shows the versions that exist", version));
  }
  ASSIGN_OR_RETURN(v1::Model record, ToRecord(rows[0]));
  return ModelEntry{.record = std::move(record), .data_revision = rows[0][3].integer};
}

absl::StatusOr<std::vector<Chunk>> ModelStore::ReadChunks(int version) const {
  RETURN_IF_ERROR(Get(version).status());
  ASSIGN_OR_RETURN(SqlRows rows,
                   database_->Query("SELECT checksum, bytes FROM model_chunks JOIN chunks USING "
                                    "(checksum) WHERE version = $1 ORDER BY ordinal",
                                    {version}));
  std::vector<Chunk> chunks;
  for (SqlRow& row : rows) chunks.push_back({std::move(row[0].bytes), std::move(row[1].bytes)});
  return chunks;
}

}  // namespace whatsit::server
