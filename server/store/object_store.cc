#include "server/store/object_store.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/store/records.h"
#include "server/store/view_writer.h"

namespace whatsit::server {
namespace {

constexpr char kSelectRevision[] = "SELECT data_revision FROM state";

// What ToView reads, and from where.
constexpr char kSelectView[] = "SELECT views.number, views.id, instance, category, details";
constexpr char kFromViews[] = " FROM views JOIN objects ON objects.id = object_id ";

absl::StatusOr<v1::View> ToView(const SqlRow& row) {
  ASSIGN_OR_RETURN(v1::View view, ParseRecord<v1::View>(row[4]));
  view.set_id(row[1].bytes);
  view.set_instance(row[2].bytes);
  view.set_category(row[3].bytes);
  return view;
}

absl::StatusOr<v1::Object> ToObject(const SqlRow& row) {
  v1::Object object;
  object.set_id(row[1].bytes);
  object.set_instance(row[2].bytes);
  object.set_category(row[3].bytes);
  object.mutable_create_time()->set_seconds(row[4].integer);
  object.set_view_count(row[5].integer);
  return object;
}

Viewpoint ViewpointOf(const v1::View& view) {
  Viewpoint viewpoint;
  if (view.has_angle_degrees()) viewpoint.angle_degrees = view.angle_degrees();
  if (view.has_elevation_degrees()) viewpoint.elevation_degrees = view.elevation_degrees();
  return viewpoint;
}

absl::StatusOr<std::vector<TrainingView>> ReadViews(SqlTransaction& sql,
                                                    const std::string& object_id,
                                                    const ObjectStore::ViewLoader* loader) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query("SELECT id, details FROM views WHERE object_id = $1 ORDER BY number", {object_id}));
  std::vector<TrainingView> views;
  for (const SqlRow& row : rows) {
    ASSIGN_OR_RETURN(const v1::View details, ParseRecord<v1::View>(row[1]));
    views.push_back({.id = row[0].bytes,
                     .viewpoint = ViewpointOf(details),
                     .load = [loader, id = row[0].bytes] { return (*loader)(id); }});
  }
  return views;
}

}  // namespace

absl::StatusOr<AddedViews> ObjectStore::AddViews(std::span<const PackedView> views) {
  AddedViews added;
  const auto add = [&](SqlTransaction& sql) -> absl::Status {
    ViewWriter writer(&sql);
    for (const PackedView& view : views) {
      ASSIGN_OR_RETURN(added.results.emplace_back(), writer.Add(view));
    }
    added.names_changed = writer.names_changed();
    if (!writer.data_changed()) return absl::OkStatus();
    return sql.Execute("UPDATE state SET data_revision = data_revision + 1", {});
  };
  RETURN_IF_ERROR(database_->Write(add));
  return added;
}

absl::StatusOr<int64_t> ObjectStore::Revision() const {
  ASSIGN_OR_RETURN(const SqlRows rows, database_->Query(kSelectRevision, {}));
  return rows.at(0)[0].integer;
}

absl::StatusOr<ObjectCounts> ObjectStore::Count() const {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      database_->Query("SELECT (SELECT COUNT(*) FROM objects), (SELECT COUNT(*) FROM views)", {}));
  return ObjectCounts{.objects = static_cast<int>(rows[0][0].integer),
                      .views = static_cast<int>(rows[0][1].integer)};
}

absl::StatusOr<ObjectNames> ObjectStore::Names() const {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   database_->Query("SELECT id, instance, category FROM objects", {}));
  ObjectNames names;
  for (const SqlRow& row : rows) names[row[0].bytes] = {row[1].bytes, row[2].bytes};
  return names;
}

absl::StatusOr<Page<v1::Object>> ObjectStore::ListObjects(const PageRange& range) const {
  ASSIGN_OR_RETURN(SqlRows rows,
                   database_->Query("SELECT number, id, instance, category, create_unix_seconds, "
                                    "(SELECT COUNT(*) FROM views WHERE object_id = objects.id) "
                                    "FROM objects WHERE number > $1 ORDER BY number LIMIT $2",
                                    {range.after, range.size + 1}));
  return ToPage(std::move(rows), range, ToObject);
}

absl::StatusOr<Page<v1::View>> ObjectStore::ListViews(const std::string& instance,
                                                      const PageRange& range) const {
  // Two statements, because one that served both cases could not use the index of either.
  const std::string statement =
      absl::StrCat(kSelectView, kFromViews, instance.empty() ? "WHERE ''" : "WHERE instance",
                   " = $1 AND views.number > $2 ORDER BY views.number LIMIT $3");
  ASSIGN_OR_RETURN(SqlRows rows,
                   database_->Query(statement, {instance, range.after, range.size + 1}));
  // Every object has a view.
  if (rows.empty() && !instance.empty() && range.after == 0) {
    return absl::NotFoundError(absl::StrFormat(R"(there is no object named "%s")", instance));
  }
  return ToPage(std::move(rows), range, ToView);
}

absl::StatusOr<v1::View> ObjectStore::GetView(const std::string& id) const {
  const std::string statement = absl::StrCat(kSelectView,
                                             ", (SELECT bytes FROM images WHERE checksum = image)"
                                             ", (SELECT bytes FROM images WHERE checksum = depth)"
                                             ", (SELECT bytes FROM images WHERE checksum = mask)",
                                             kFromViews, "WHERE views.id = $1");
  ASSIGN_OR_RETURN(const SqlRows rows, database_->Query(statement, {id}));
  if (rows.empty()) return absl::NotFoundError("there is no view with this id");
  const SqlRow& row = rows[0];
  ASSIGN_OR_RETURN(v1::View view, ToView(row));
  ASSIGN_OR_RETURN(*view.mutable_frame()->mutable_image(), ParseRecord<v1::Image>(row[5]));
  if (!row[6].bytes.empty()) {
    ASSIGN_OR_RETURN(*view.mutable_frame()->mutable_depth(), ParseRecord<v1::Image>(row[6]));
  }
  if (!row[7].bytes.empty()) {
    ASSIGN_OR_RETURN(*view.mutable_region()->mutable_mask(), ParseRecord<v1::Image>(row[7]));
  }
  return view;
}

absl::StatusOr<TrainingData> ObjectStore::ReadTrainingData(const ViewLoader* loader) const {
  TrainingData data;
  const auto read = [&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const SqlRows state, sql.Query(kSelectRevision, {}));
    data.revision = state.at(0)[0].integer;
    ASSIGN_OR_RETURN(const SqlRows objects,
                     sql.Query("SELECT id, category FROM objects ORDER BY number", {}));
    for (const SqlRow& row : objects) {
      data.set.push_back({.id = row[0].bytes, .category = row[1].bytes});
      ASSIGN_OR_RETURN(data.set.back().views, ReadViews(sql, row[0].bytes, loader));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(database_->Read(read));
  return data;
}

}  // namespace whatsit::server
