#include "server/backup/dump.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/status.h"
#include "server/store/chunk_lists.h"

namespace whatsit::server {
namespace {

using backup::Record;
using RowReader = absl::Status (*)(SqlTransaction&, SqlRow&, Record&);

struct Table {
  const char* name;
  // The column that orders the rows, which is the first that `read` gets, and the others.
  const char* key;
  const char* columns;
  int rows_at_once;
  RowReader read;
};

absl::Status ReadObject(SqlTransaction& sql, SqlRow& row, Record& record) {
  backup::Object& object = *record.mutable_object();
  object.set_number(row[0].integer);
  object.set_id(row[1].bytes);
  object.set_instance(row[2].bytes);
  object.set_category(row[3].bytes);
  object.set_create_unix_seconds(row[4].integer);
  object.set_views_revision(row[5].integer);
  ASSIGN_OR_RETURN(
      const SqlRows aliases,
      sql.Query("SELECT id FROM aliases WHERE object = $1 ORDER BY id", {row[0].integer}));
  for (const SqlRow& alias : aliases) object.add_aliases(alias[0].bytes);
  return absl::OkStatus();
}

template <backup::Content* (Record::*Field)()>
absl::Status ReadContent(SqlTransaction& /*sql*/, SqlRow& row, Record& record) {
  backup::Content& content = *(record.*Field)();
  content.set_number(row[0].integer);
  content.set_checksum(row[1].bytes);
  content.set_data(std::move(row[2].bytes));
  return absl::OkStatus();
}

absl::Status ReadView(SqlTransaction& /*sql*/, SqlRow& row, Record& record) {
  backup::View& view = *record.mutable_view();
  view.set_number(row[0].integer);
  view.set_id(row[1].bytes);
  view.set_object(row[2].integer);
  view.set_image(row[3].integer);
  view.set_depth(row[4].integer);
  view.set_mask(row[5].integer);
  view.set_region_key(row[6].bytes);
  view.set_details(row[7].bytes);
  view.set_edition(row[8].integer);
  return absl::OkStatus();
}

absl::Status ReadModel(SqlTransaction& sql, SqlRow& row, Record& record) {
  backup::Model& model = *record.mutable_model();
  model.set_version(row[0].integer);
  model.set_data_revision(row[1].integer);
  model.set_set_aside(row[2].integer != 0);
  model.set_record(row[3].bytes);
  for (const int64_t number : ChunkNumbers(row[4].bytes)) model.add_chunks(number);
  ASSIGN_OR_RETURN(
      const SqlRows labels,
      sql.Query("SELECT label FROM labels WHERE version = $1 ORDER BY label", {model.version()}));
  for (const SqlRow& label : labels) model.add_labels(label[0].bytes);
  ASSIGN_OR_RETURN(
      const SqlRows objects,
      sql.Query("SELECT object FROM imported_objects WHERE version = $1 ORDER BY object",
                {model.version()}));
  for (const SqlRow& object : objects) model.add_imported_objects(object[0].integer);
  return absl::OkStatus();
}

constexpr Table kObjects = {"objects", "number",
                            "id, instance, category, create_unix_seconds, views_revision", 256,
                            ReadObject};
constexpr Table kImages = {"images", "number", "checksum, bytes", 1,
                           ReadContent<&Record::mutable_image>};
constexpr Table kViews = {"views", "number",
                          "id, object, image, depth, mask, region_key, details, edition", 256,
                          ReadView};
constexpr Table kModels = {"models", "version", "data_revision, set_aside, record, chunks", 1,
                           ReadModel};
constexpr Table kChunks = {"chunks", "number", "checksum, bytes", 1,
                           ReadContent<&Record::mutable_chunk>};

absl::Status Dump(SqlTransaction& sql, const Table& table, RecordSink take) {
  const std::string statement =
      absl::StrFormat("SELECT %1$s, %2$s FROM %3$s WHERE %1$s > $1 ORDER BY %1$s LIMIT $2",
                      table.key, table.columns, table.name);
  for (int64_t after = 0;;) {
    ASSIGN_OR_RETURN(SqlRows rows, sql.Query(statement, {after, table.rows_at_once}));
    if (rows.empty()) return absl::OkStatus();
    after = rows.back()[0].integer;
    for (SqlRow& row : rows) {
      Record record;
      RETURN_IF_ERROR(table.read(sql, row, record));
      RETURN_IF_ERROR(take(record));
    }
  }
}

absl::Status DumpDeletedObjects(SqlTransaction& sql, RecordSink take) {
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query("SELECT id FROM deleted_objects ORDER BY id", {}));
  for (const SqlRow& row : rows) {
    Record record;
    record.set_deleted_object_id(row[0].bytes);
    RETURN_IF_ERROR(take(record));
  }
  return absl::OkStatus();
}

absl::Status DumpState(SqlTransaction& sql, RecordSink take) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query("SELECT data_revision, last_version, active_version, pinned FROM state", {}));
  Record record;
  backup::State& state = *record.mutable_state();
  state.set_data_revision(rows.at(0)[0].integer);
  state.set_last_version(rows[0][1].integer);
  state.set_active_version(rows[0][2].integer);
  state.set_pinned(rows[0][3].integer != 0);
  return take(record);
}

}  // namespace

absl::Status DumpTables(SqlTransaction& sql, RecordSink take) {
  RETURN_IF_ERROR(Dump(sql, kObjects, take));
  RETURN_IF_ERROR(DumpDeletedObjects(sql, take));
  for (const Table& table : {kImages, kViews, kModels}) RETURN_IF_ERROR(Dump(sql, table, take));
  RETURN_IF_ERROR(DumpState(sql, take));
  return Dump(sql, kChunks, take);
}

}  // namespace whatsit::server
